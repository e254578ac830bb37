components:
  Cell: {x: int, y: int}
  Crew: {water: {type: int, default: 8}, doused: int}
resources:
  Forest:
    size: {type: int, default: 110}
    crews: {type: int, default: 150}
    strikes: {type: int, default: 3}
    wind: {type: float, default: 0.3}
    burnt: int
prefabs:
  Firefighter: {Cell: , Crew: }
systems: [wildfire.lua]
