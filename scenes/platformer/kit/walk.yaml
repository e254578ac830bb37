format: 2
components:
  Walk:
    _doc: Moves along the ground, or sideways in the air, as Intent.x asks.
    _requires: [Intent, Ground, Claims, Velocity, Body, Collider]
    acceleration: {type: float, default: 5400, min: 0, doc: Pixels a second squared.}
    speed: {type: float, default: 720, min: 0, doc: "The most, in pixels a second over the ground."}
    moving_friction: {type: float, default: 0, min: 0, doc: The collider's while a direction is held.}
    resting_friction: {type: float, default: 0.75, min: 0, doc: The collider's otherwise.}
    shown_above: {type: float, default: 30, min: 0, doc: The speed over the ground above which the walk clip shows.}

systems:
  - {script: walk.lua, name: kit.walk}
