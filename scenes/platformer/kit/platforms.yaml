format: 2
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
    extends: Sized
    # With a character's 0.75, this friction holds him on a slope of 45 degrees.
    Collider: {friction: 1.5}
    Shape: {color: "#6b8e4e"}
  MovingPlatform:
    extends: Platform
    with: {width: 120, height: 20}
    Body: {type: kinematic}
    Velocity:
    Shape: {color: "#b08d57"}
    Shuttle:
  Treadmill:
    extends: Platform
    Body: {type: kinematic}
    Velocity:
    Shape: {color: "#70788a"}
    Belt:
  Crate:
    extends: Sized
    with: {width: 38, height: 38}
    Velocity:
    Body:
    Collider: {friction: 0.2}
    Shape: {color: "#a9743c", layer: 1}

systems:
  - platforms.lua
