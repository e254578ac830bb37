# A hero on a long floor whose top is at y = 0.
include: [../../../scenes/platformer/kit]

resources:
  Heard:
    events: {type: list, of: {type: record, fields: {name: string, id: int, other: int, to: string}}}

entities:
  hero: {prefab: Hero, Position: {y: -30.45}}
  floor: {prefab: Platform, Position: {y: 20}, Collider: {width: 8000}}

systems:
  - listen.lua
