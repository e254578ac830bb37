format: 2
components:
  Pilot:
    _requires: Velocity
    speed: {type: float, default: 230}
    agility: {type: float, default: 12, doc: How quickly it takes up a new course.}
  Gun:
    bullet: {type: prefab, default: Bullet}
    speed: {type: float, default: 760, doc: Of a bullet.}
    rate: {type: float, default: 12, min: 0.1, doc: Volleys a second.}
    shots: {type: int, default: 3, min: 1, doc: Bullets in a volley.}
    fan: {type: float, default: 7, doc: Degrees between them.}
    ready_at: {type: float, doc: The time of the next volley.}
  Shield:
    _doc: After a bite it clears some room, and keeps off more bites for a while.
    seconds: {type: float, default: 0.8}
    spawns: {type: prefab, default: Shockwave}
    down_at: {type: float, doc: The time at which bites hurt again.}

resources:
  Arena:
    radius: {type: float, default: 800, min: 1, doc: The player stays this near to the origin.}

events:
  Bitten: {damage: int}

prefabs:
  Ship:
    Position:
    Velocity:
    Camera:
    Shape: {kind: circle, radius: 11, color: "#ffffff", layer: 6}
    Pilot:
    Gun:
    Shield:
    Health: {hp: 100, most: 100}
    Inventory: {items: {Bomb: 3, Medkit: 1}}
    children:
      barrel:
        Position:
        Offset: {x: 13}
        Shape: {width: 16, height: 6, color: "#ffe98a", layer: 5}
      glow:
        Position:
        Offset:
        Shape: {kind: circle, radius: 22, color: "#7df9ff30", layer: 4}
