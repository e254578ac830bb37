format: 2
components:
  Jump:
    _doc: Leaves the ground when Intent.jump asks.
    _requires: [Intent, Ground, Claims, Velocity]
    speed: {type: float, default: 990, min: 0, doc: "Pixels a second, up."}
    float: {type: float, default: 1620, min: 0, doc: "Pixels a second squared, up, while rising with jump held."}
    early: {type: float, default: 0.07, min: 0, doc: A press this many seconds before landing still counts.}
    late: {type: float, default: 0.07, min: 0, doc: So does one this many seconds after walking off a ledge.}
    early_left: {type: float, doc: Seconds for which the last press still counts.}
    late_left: {type: float, doc: Seconds for which the last ground still counts.}

systems:
  - {script: jump.lua, name: kit.jump}
