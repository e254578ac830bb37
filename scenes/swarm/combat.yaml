format: 2
components:
  Health:
    hp: {type: int, default: 1}
    most: {type: int, default: 1, min: 1, doc: Healing stops here.}
  Enemy:
    _requires: [Health, Position]
    points: {type: int, default: 1, doc: Scored for killing it.}
  Harm:
    _doc: Hurts the enemies around it, each tick.
    _requires: Position
    radius: {type: float, default: 9, min: 0}
    damage: {type: int, default: 1}
    hits: {type: int, default: 1, min: 1, doc: It is spent after this many.}
  Blast:
    _doc: Widens its Harm, and is drawn as a ring.
    _requires: Harm
    speed: {type: float, default: 700, doc: Pixels a second.}
    color: color

events:
  Killed:
    _doc: An enemy was shot down here.
    x: float
    y: float
    kind: prefab

prefabs:
  Bullet:
    Position:
    Velocity:
    Shape: {width: 16, height: 3, color: "#ffe98a", layer: 4}
    Harm: {hits: 3}
    Lifetime: {left: 0.8}
  Explosion:
    Position:
    Harm: {hits: 1000000, damage: 2}
    Blast: {color: "#ffb347"}
    Lifetime: {left: 0.45}
  Shockwave:
    extends: Explosion
    Blast: {color: "#ff5470"}
    Lifetime: {left: 0.15}
