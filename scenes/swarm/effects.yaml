format: 2
components:
  Lifetime:
    left: {type: float, default: 1, doc: Seconds until it is destroyed.}
  Shrink:
    _requires: Shape
    rate: {type: float, doc: Pixels of radius a second.}

prefabs:
  Spark:
    Position:
    Velocity:
    Shape: {kind: circle, radius: 3, color: "#ffd9a0", layer: 3}
    Shrink: {rate: 9}
    Lifetime: {left: 0.3}
