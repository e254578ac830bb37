use: [transform]
settings: {rate: 10}
components:
  Creep: {hp: {type: int, default: 30}, bounty: {type: int, default: 5}}
  Turret: {range: {type: float, default: 220}, reload: {type: float, default: 0.4}, cooldown: float}
  Shot: {damage: {type: int, default: 12}}
  Fading: {left: float}
resources:
  Game: {towers: {type: int, default: 160}, wave: {type: int, default: 10}, gold: int, leaked: int}
prefabs:
  Grunt: {Position: , Velocity: , Creep: }
  Brute: {extends: Grunt, Creep: {hp: 90, bounty: 20}}
  Tower: {Position: , Turret: }
  Bullet: {Position: , Velocity: , Shot: , Fading: {left: 1.25}}
  Spark: {Position: , Velocity: , Fading: {left: 0.45}}
systems: [towers.lua]
