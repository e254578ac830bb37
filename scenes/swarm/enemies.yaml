format: 2
components:
  Chase:
    _doc: Circles the player, ever closer, until it can bite.
    _requires: Velocity
    speed: float
    agility: {type: float, default: 2.5, doc: How quickly it takes up a new course.}
    orbit: {type: float, doc: The distance that it keeps for now.}
    closing: {type: float, doc: Pixels a second by which the orbit shrinks.}
    swirl: {type: float, default: 1, doc: 1 circles one way and -1 the other.}
  Bite:
    _doc: Hurts the player on touch, and dies of it.
    damage: {type: int, default: 8}
    reach: {type: float, default: 13}

resources:
  Wind:
    _doc: Eddies that fold the flocks into streams.
    speed: {type: float, default: 45}
    size: {type: float, default: 90, min: 1, doc: Roughly an eddy's radius.}

prefabs:
  Bug:
    abstract: true
    params:
      speed: {type: float, default: 100, doc: Of an average one in the first wave.}
      closing: {type: float, default: 14}
      haste: {type: float, default: 1, doc: Each wave gives more.}
    Position:
    Velocity:
    Shape: {width: 5, height: 2}
    Health:
    Enemy:
    Chase:
      # No two are quite alike, which draws a flock out into a stream.
      speed: =speed * haste * random_float(0.8, 1.2)
      closing: =closing * haste
    Bite:
    Loot: {table: CommonLoot}
  Gnat:
    extends: Bug
    Shape: {color: "#35c4e8"}
  Midge:
    extends: Bug
    with: {speed: 125}
    Shape: {color: "#8f6bff"}
    Chase: {agility: 1.6}
  Wasp:
    extends: Bug
    with: {speed: 190, closing: 40}
    Shape: {width: 8, color: "#ff4f9a"}
    Enemy: {points: 3}
    Bite: {damage: 12}
  Beetle:
    extends: Bug
    with: {speed: 75, closing: 18}
    Shape: {width: 11, height: 8, color: "#ff7a3d", layer: 1}
    Health: {hp: 6}
    Enemy: {points: 20}
    Bite: {damage: 20, reach: 17}
    Loot: {table: RareLoot}
