# The fox. Change a number and save while the game runs: try a Jump speed of 1400.
format: 2
components:
  Hearts:
    _doc: Damage takes one. With none left, play goes back to the checkpoint.
    left: {type: int, default: 3}
    most: {type: int, default: 3, min: 1}
  AirBrake:
    _doc: Slows a character who is in the air and asks for no direction.
    _requires: [Intent, Ground, Claims, Velocity]
    deceleration: {type: float, default: 2000, min: 0, doc: Pixels a second squared.}

patch:
  Hero:
    Jump: {speed: 990}
    Walk: {speed: 450, acceleration: 4200}
    Hurtable: {fling_x: 270, fling_y: 810, duration: 0.6}
    AirBrake:
    Hearts:
    without: [Shape]
    Sprite: {image: ../images/hero.png, frame_width: 72, offset_y: -5}
    Animation:
      clips:
        idle: {frames: [0, 0, 1, 1, 0, 0, 1, 1, 0, 2, 1, 1], fps: 5}
        walk: {frames: [3, 4, 5, 6, 7, 8], fps: 16}
        jump: {frames: [9, 10], fps: 3, loop: false}
        duck: {frames: [11]}
        hurt: {frames: [12, 13], fps: 12}
        climb: {frames: [14, 15], fps: 6}

systems:
  - air_brake.lua
