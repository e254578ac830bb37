# An enemy is a kind, a level and any mixins. In a map, an object's class names the prefab and its
# property `level` sets the parameter.
format: 2
include: [hero.yaml]

components:
  Hunter:
    _doc: Walks to the hero, round whatever is in the way.
    range: {type: float, default: =6 * cell, doc: The longest way that it will go.}
    damage: {type: int, default: 1}
    hunting: bool
    goal_x: float
    goal_y: float
  Lunge:
    every: {type: float, default: 2.5}
    warning: {type: float, default: 0.6, doc: How long it stands and glows first.}
    force: {type: float, default: 1100}
    waited: float
  Loot:
    item: {type: prefab, has: [Item], default: Berries}
    chance: {type: float, default: 0.3, min: 0, max: 1}
  Boss: {title: string}

prefabs:
  Enemy:
    abstract: true
    extends: Creature
    params: {level: {type: int, default: 1, min: 1}}
    Hunter:
    Loot:
    Health: {hearts: =1 + level, most: =1 + level}
    Walker: {speed: "=(60 + 10 * level) * random_float(0.9, 1.1)"}

  # Mixins
  Swift:
    abstract: true
    Walker: {speed: =inherited * 1.5}
  Flying:
    abstract: true
    Walker: {through+: [water]}
    Sprite: {offset_y: -21}
  Giant:
    abstract: true
    Sprite: {scale_x: 2, scale_y: 2, offset_y: -15}
    Health: {hearts: =inherited * 3, most: =inherited * 3, weight: 2}
    Walker: {size: 45}
    Lunge:
    children:
      shadow: {Sprite: {scale_x: 2, scale_y: 2}}

  # Kinds
  Slime:
    extends: Enemy
    Sprite: {frame: 16}
    Animation: {current: hop, clips: {hop: {frames: [16, 17, 16, 18], fps: "=random_float(5, 7)"}}}
  Bat:
    extends: [Enemy, Flying, Swift]
    Sprite: {frame: 14}
    Animation: {current: flap, clips: {flap: {frames: [14, 15], fps: 8}}}
  Skeleton:
    extends: Enemy
    Sprite: {frame: 11}
    Animation: {current: march, clips: {march: {frames: [12, 11, 13, 11], fps: 7}}}
  KingSlime:
    extends: [Slime, Giant]
    Boss: {title: King Slime}
    Hunter: {range: =5 * cell}
    Lunge: {force: 800}
    Loot: {item: Tonic, chance: 1}
  Warden:
    extends: [Skeleton, Giant]
    Boss: {title: The Warden}
    Hunter: {damage: 2}
    Loot: {item: Ember, chance: 1}
    Light: {radius: 110, color: "#ff5c6c"}
