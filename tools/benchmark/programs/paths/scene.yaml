components:
  Cell: {x: int, y: int}
  Terrain: {cost: {type: int, default: 4}, solid: bool}
  Walker:
    route: {type: list, of: {type: record, fields: {x: int, y: int}}}
    wait: int
    trips: int
resources:
  Map:
    size: {type: int, default: 64}
    obstacles: {type: int, default: 1200}
    walkers: {type: int, default: 200}
prefabs:
  Mud: {Cell: , Terrain: }
  Rock: {Cell: , Terrain: {solid: true}}
  Courier: {Cell: , Walker: }
systems: [paths.lua]
