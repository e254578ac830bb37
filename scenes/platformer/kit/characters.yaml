format: 2
components:
  Patrol:
    _doc: An AI that walks to and fro.
    _requires: [Intent, Ground, Collider]
    direction: {type: int, default: -1, doc: "1 is right, and -1 left."}
    left: {type: float, default: -.inf, doc: The world x at which it turns right.}
    right: {type: float, default: .inf, doc: The world x at which it turns left.}
    turns_at_ledges: {type: bool, default: true, doc: False walks off them.}
  Mortal:
    _doc: At TookDamage it stops, touches nothing, shows the hurt clip, and is then destroyed.
    delay: {type: float, default: 0.4, min: 0, doc: Seconds from the damage to the end.}
  Dying:
    _doc: Is destroyed when the time runs out.
    left: {type: float, doc: Seconds.}

prefabs:
  Character:
    abstract: true
    extends: Sized
    Velocity:
    Body: {fixed_rotation: true}
    Collider: {bevel: 6, friction: 0.75, restitution: 0}
    Intent:
    Ground:
    Claims:
    Team:
    Shape: {layer: 2}
    Sprite: {layer: 2}
    Animation:
      current: idle
      clips:
        idle: {frames: [0]}
        walk: {frames: [0]}
        jump: {frames: [0]}
        duck: {frames: [0]}
        hurt: {frames: [0]}
  Hero:
    extends: Character
    with: {height: 60}
    Shape: {color: "#4aa3ff", layer: 3}
    Sprite: {layer: 3}
    Team: {name: heroes, enemies: [baddies]}
    Player:
    Controls:
    Walk:
    Jump:
    Duck:
    Stomp:
    Hurtable:
  Baddy:
    extends: Character
    with: {width: 36, height: 36}
    Shape: {color: "#e0504a"}
    Team: {name: baddies}
    Patrol:
    Walk: {speed: 117}
    Mortal:

systems:
  - characters.lua
