# One area of the game. The constant `area` says which, and each door sets it as it switches here.
format: 2
settings: {keep_saved_values: true}
include: [game]

entities:
  hero: {prefab: Hero}
  camera: {prefab: Lens, Follow: {target: hero}}
