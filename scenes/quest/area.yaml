# One area of the game. The constant `area` says which, and each door sets it as it switches here.
#   tessera play area.yaml --set area=crypt --set Game.entrance=stairs --set 'hero.Bag.items={Sword: 1}'
format: 2
settings: {keep_saved_values: true}
include: [game]

entities:
  hero: {prefab: Hero}
  camera: {prefab: Lens, Follow: {target: hero}}
