include: [scene.yaml]
use: [physics]
prefabs:
  Box:
    Position:
    Velocity:
    Body: {fixed_rotation: true}
    Collider: {width: 12, height: 14, friction: 0}
  Ball:
    extends: Box
    Collider: {shape: circle, radius: 7}
components:
  Touching: {now: bool, times: int}
systems: [touching.lua]
