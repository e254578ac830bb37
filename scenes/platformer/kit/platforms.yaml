components:
  Shuttle:
    _doc: Travels from where it starts to a point and back, over and over.
    _requires: Velocity
    x: {type: float, doc: "The far end, in pixels to the right of the start."}
    y: {type: float, doc: "The far end, in pixels below the start."}
    speed: {type: float, default: 120, min: 0, doc: Pixels a second.}
    pause: {type: float, default: 0, min: 0, doc: Seconds of rest at each end.}
    waits: {type: bool, doc: It leaves the start only with a Player standing on it.}
    travelled: {type: float, doc: Pixels from the start.}
    returning: {type: bool, doc: It is on the way back.}
    pause_left: {type: float, doc: Seconds until it moves on.}
  Belt:
    _doc: Carries what rests on it.
    _requires: [Body, Velocity]
    speed: {type: float, default: 180, doc: Pixels a second along its top. Negative is to the left.}

prefabs:
  Platform:
    Position:
    # With a character's 0.75, this friction holds him on a slope of 45 degrees.
    Collider: {width: 40, height: 40, friction: 1.5}
    Shape: {width: 40, height: 40, color: "#6b8e4e"}
  MovingPlatform:
    extends: Platform
    Body: {type: kinematic}
    Velocity:
    Collider: {width: 120, height: 20}
    Shape: {width: 120, height: 20, color: "#b08d57"}
    Shuttle:
  Treadmill:
    extends: Platform
    Body: {type: kinematic}
    Velocity:
    Shape: {color: "#70788a"}
    Belt:
  Crate:
    Position:
    Velocity:
    Body:
    Collider: {width: 38, height: 38, friction: 0.2}
    Shape: {width: 38, height: 38, color: "#a9743c", layer: 1}

systems:
  - platforms.lua
