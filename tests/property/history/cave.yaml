include: [game.yaml]
entities:
  hero: {prefab: Hero, Position: {x: 50}}
  chest: {Keepsake: {worth: 2}}
  boss: {prefab: Orc, with: {level: 4}}
