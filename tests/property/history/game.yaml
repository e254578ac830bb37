# Some of every kind of state that a save holds.
format: 2
use: [transform, input]
input: {left: [a], right: [d], summon: [s], strike: [x], mischief: [m], travel: [t], slot: [l]}
constants: {base_hp: 6}
components:
  Walk: {speed: {type: float, default: 30}}
  Health: {hp: int, name: string, hurt: bool, tint: color, scale: f32}
  Bag:
    items: {type: map, of: {type: record, fields: {n: int, from: entity}}}
    log: {type: list, of: string}
    rolls: {type: list, of: int}
    charm: {type: variant, of: {Lucky: {odds: float}, Cursed: {words: {type: list, of: string}}}}
  Aim: {target: {type: entity, on_target_destroyed: remove_component}}
  Keepsake: {worth: int, notes: {type: list, of: string}}
  Angry: {}
resources:
  Tally: {sum: int, fade: float}
  Ballast: {text: string}
events:
  Damage: {amount: int, why: string}
  Arrived: {}
prefabs:
  Hero: {Position: , Velocity: , Walk: , Bag: , Keepsake: }
  Orc:
    params: {level: {type: int, default: 1}}
    Position: {x: "=random_float(0, 100)"}
    Health: {hp: =base_hp + level, name: orc}
    children:
      club: {Position: , Offset: {x: 2}, Bag: {log: [new]}}
  Imp: {Position: , Health: {hp: 2, name: imp}}
systems: [game.lua, spare.lua]
