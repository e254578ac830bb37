format: 2
include: [../kit]

components:
  DoubleJump:
    _doc: Jumps again in the air, once between landings.
    _requires: [Intent, Ground, Claims, Velocity]
    speed: {type: float, default: 900, min: 0, doc: "Pixels a second, up."}
    spent: {type: bool, doc: It has been used since the last landing.}

patch:
  Hero:
    DoubleJump:

systems:
  - double_jump.lua
