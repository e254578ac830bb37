# Rabbits eat grass and foxes eat rabbits. The populations are printed as CSV:
#
#   tessera run . --ticks 3000 > populations.csv      (in this folder)
#
# Under --watch, try a change to an animal in species.yaml, or to how fast the grass grows.
format: 2
settings: {rate: 20, keep_saved_values: true}
include: species.yaml

constants:
  room: 800   # The meadow's size. --set room=1600 doubles the first populations too.

resources:
  Meadow:
    room: {type: int, default: =room, min: 1, doc: The most tufts that it can hold.}
    growth: {type: float, default: 0.6, min: 0, doc: The share of bare ground that sprouts in a second.}
  Toll:
    _doc: Deaths of animals since the last census.
    eaten: int
    starved: int

events:
  Died:
    cause: {type: enum, values: [eaten, starved]}

entities:
  grass: {prefab: Grass, count: =room // 2}
  rabbit: {prefab: Rabbit, count: =room // 10}
  fox: {prefab: Fox, count: =room * 3 // 80}

systems: [grow.lua, animals.lua, census.lua]
