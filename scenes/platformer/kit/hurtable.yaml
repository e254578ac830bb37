format: 2
components:
  Hurtable:
    _doc: Is flung by an enemy's touch, and then has no control and takes no damage for a while.
    _requires: [Team, Claims, Velocity]
    fling_x: {type: float, default: 540, doc: "Pixels a second, away from the enemy."}
    fling_y: {type: float, default: 900, doc: "Pixels a second, up."}
    duration: {type: float, default: 1, min: 0, doc: Seconds without control.}
    left: {type: float, doc: Seconds until control returns.}

systems:
  - {script: hurtable.lua, name: kit.hurtable}
