format: 2
include: [../kit]

components:
  Climbable:
    _doc: A sensor that a character with Climb can hold on to.
  Climb:
    _doc: Takes hold of a ladder when Intent.y asks, and moves on it without falling.
    _requires: [Intent, Ground, Claims, Body, Velocity]
    speed: {type: float, default: 240, min: 0, doc: Pixels a second.}
    leap: {type: float, default: 810, min: 0, doc: "Pixels a second, up, on jumping off."}
    frames: {type: list, of: int, default: [0], doc: The climb clip of a character that has none.}
    holding: {type: bool, doc: It is on a ladder.}

prefabs:
  Ladder:
    Position:
    Collider: {width: 40, height: 40, sensor: true}
    Shape: {width: 28, height: 40, color: "#c9a66b"}
    Climbable:

patch:
  Hero:
    Climb:

systems:
  - ladder.lua
