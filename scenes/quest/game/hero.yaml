format: 2
include: [base.yaml]

components:
  Walker:
    _doc: A box that slides along walls.
    speed: float
    size: {type: float, default: 27}
    through: {type: list, of: string, doc: Classes of tile that it can cross.}
    push_x: {type: float, doc: A knock that is dying away.}
    push_y: float
  Health:
    hearts: int
    most: int
    recovery: {type: float, default: 0.25, doc: How long a hit makes it safe for.}
    safe_for: float
    weight: {type: float, default: 1, min: 0.1, doc: It divides the force of a knock.}
  Player:
    facing: {type: enum, values: [down, up, left, right]}
    swinging_for: float
    target: {type: entity, doc: What he would use if he acted now.}

events:
  Hit: {damage: int, from_x: float, from_y: float}

prefabs:
  Creature:
    abstract: true
    extends: Figure
    Sprite: {offset_y: -9}
    Walker:
    Health:
    children:
      shadow: {prefab: Shadow}
  Hero:
    extends: Creature
    Player:
    Bag:
    Walker: {speed: 210}
    Health: {hearts: 5, most: 5, recovery: 1}
    Animation:
      current: stand_down
      clips:
        stand_down: {frames: [0]}
        stand_up: {frames: [3]}
        stand_side: {frames: [8]}
        walk_down: {frames: [1, 0, 2, 0], fps: 12}
        walk_up: {frames: [4, 3, 5, 3], fps: 12}
        walk_side: {frames: [9, 8, 10, 8], fps: 12}
  Slash:
    Position:
    Sprite: {image: ../images/slash.png, frame_width: =3 * cell, layer: 1}
    Animation: {current: swing, clips: {swing: {frames: [0, 1, 2], fps: 22, loop: false}}}
