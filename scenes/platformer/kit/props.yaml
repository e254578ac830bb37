format: 2
components:
  Pickup:
    _doc: A Player's touch adds it to the Purse and destroys it.
    value: {type: int, default: 1, doc: How many coins it is worth.}
  Trigger:
    _doc: Gets Entered and Exited as a Player comes and goes.
  Portal:
    _doc: Moves a Player who enters it.
    to: {type: entity, doc: "Where to: anything with a Position, such as another portal."}
  Arriving:
    _doc: Keeps the portal that a Player was sent to from sending him on at once.
    at: {type: entity, doc: That portal.}
  Reward:
    _doc: Puts something on top of itself when a Player hits it from below.
    prefab: {type: prefab, default: Coin, doc: What it gives.}
    count: {type: int, default: 1, min: 0, doc: How many are left.}
    rise: {type: float, default: 40, doc: "How far above its centre they appear, in pixels."}
  Gun:
    _doc: Fires at a steady rate.
    prefab: {type: prefab, default: Missile, doc: What it fires.}
    interval: {type: float, default: 2, min: 0, doc: Seconds between shots.}
    speed: {type: float, default: 300, doc: "Of a shot, in pixels a second."}
    direction: {type: int, default: -1, doc: "1 is right, and -1 left. Both turn with Position.angle."}
    muzzle: {type: float, default: 40, doc: "How far from its centre a shot starts, in pixels."}
    elapsed: {type: float, doc: Seconds since the last shot.}
  Projectile:
    _doc: Is destroyed when it does damage, meets a solid that is on no team, or grows old.
    life: {type: float, default: 6, doc: Seconds left.}

resources:
  Purse:
    _doc: What the players have collected.
    coins: {type: int, doc: The sum of the values.}

events:
  Collected:
    _doc: Sent to a Player who takes a Pickup.
    value: {type: int, doc: What it was worth.}
    x: {type: float, doc: Where it was.}
    y: {type: float, doc: Where it was.}
  Entered:
    _doc: Sent to a Trigger.
    other: {type: entity, doc: The Player.}
  Exited:
    _doc: Sent to a Trigger.
    other: {type: entity, doc: The Player.}
  Teleported:
    _doc: Sent to a Player whom a Portal has moved.
  Rewarded:
    _doc: Sent to a Reward that gives something.
    other: {type: entity, doc: The Player.}
    reward: {type: entity, doc: What it gave.}
  Fired:
    _doc: Sent to a Gun.
    shot: {type: entity, doc: What it fired.}

prefabs:
  Coin:
    Position:
    Collider: {shape: circle, radius: 12, sensor: true}
    Shape: {kind: circle, radius: 12, color: "#ffd23f", layer: 1}
    Pickup:
  Sensor:
    Position:
    Collider: {width: 40, height: 40, sensor: true}
    Trigger:
  Teleporter:
    extends: Sized
    with: {height: 60}
    Collider: {sensor: true}
    Shape: {color: "#b06cffa0"}
    Portal:
  RewardBox:
    extends: Platform
    Shape: {color: "#f0a020"}
    Reward:
  Cannon:
    extends: Platform
    Shape: {color: "#3c4048"}
    Gun:
  Missile:
    extends: Sized
    with: {width: 30, height: 16}
    Velocity:
    Body: {type: kinematic}
    Collider: {sensor: true}
    Shape: {color: "#e0504a", layer: 2}
    Team: {name: baddies}
    Mortal: {delay: 0}
    Projectile:

systems:
  - props.lua
