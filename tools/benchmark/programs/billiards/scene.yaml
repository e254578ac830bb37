use: [transform]
components:
  Ball: {radius: float, mass: float, hits: int}
resources:
  Table:
    balls: {type: int, default: 520}
    width: {type: float, default: 1200}
    height: {type: float, default: 300}
    friction: {type: float, default: 0.2}
    bounce: {type: float, default: 0.95}
prefabs:
  Marble: {Position: , Velocity: , Ball: }
systems: [billiards.lua]
