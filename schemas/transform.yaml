components:
  Position:
    _doc: Where the entity's centre is, in world space, with y down.
    x: {type: float, doc: Pixels to the right.}
    y: {type: float, doc: Pixels down.}
    angle: {type: float, doc: Degrees clockwise.}
  Velocity:
    _doc: Moves the entity's Position each tick.
    _requires: Position
    x: {type: float, doc: Pixels a second to the right.}
    y: {type: float, doc: Pixels a second down.}
    spin: {type: float, doc: Degrees a second clockwise.}
  Offset:
    _doc: Keeps the entity's Position at this place on its parent, turning with it.
    _requires: Position
    x: {type: float, doc: Pixels to the right of the parent when its angle is zero.}
    y: {type: float, doc: Pixels below the parent when its angle is zero.}
