include: [game.yaml]
entities:
  hero: {prefab: Hero}
  chest: {Keepsake: {worth: 1}}
  orc: {prefab: Orc, count: 3}
