components:
  Squad:
    members: {type: list, of: entity}
    foe: entity
    kills: int
    morale: {type: int, default: 50}
  Soldier:
    role: {type: enum, values: [fighter, archer, medic]}
    power: {type: int, default: 8}
    armor: {type: int, default: 3}
    speed: float
    squad: entity
  Health: {hp: {type: int, default: 80}, max: {type: int, default: 80}}
events:
  Damage: {amount: int, by: entity}
  Heal: {amount: int}
  Killed: {by: entity}
resources:
  War: {fronts: {type: int, default: 80}, squadSize: {type: int, default: 10}}
prefabs:
  Fighter: {Soldier: , Health: }
  Archer: {Soldier: {role: archer, power: 11, armor: 1}, Health: {hp: 50, max: 50}}
  Medic: {Soldier: {role: medic, power: 6, armor: 2}, Health: {hp: 60, max: 60}}
systems: [battle.lua]
