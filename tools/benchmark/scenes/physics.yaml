# Stacks of boxes on a moving slab, which keeps them awake. baselines/box2d.cpp is the same scene.
use: [physics]
resources:
  Bench: {entities: int}
prefabs:
  Box:
    Position:
    Velocity: {x: 15}
    Body:
    Collider: {width: 30, height: 30}
entities:
  slab:
    Position: {y: 15}
    Velocity: {x: 15}
    Body: {type: kinematic}
    Collider: {width: 30000, height: 30}
systems: [stacks.lua]
