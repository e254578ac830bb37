components:
  Position: {x: f32, y: f32}
  Velocity: {x: f32, y: f32}
  Life: {t: f32}
  Burning:
    heat: {type: f32, default: 1}
resources:
  Bench:
    entities: {type: int, default: 100000}
    expires: bool
    touched: {type: int, doc: Entities spawned or components added since the start.}
prefabs:
  Speck:
    Position:
    Life: {t: 100.5}
  Particle:
    extends: Speck
    Velocity:
