format: 2
components:
  Inventory:
    items: {type: map, keys: prefab, of: int, doc: How many are held of each.}
  Item:
    _doc: Flies to the player from nearby, and goes into the inventory.
    _requires: [Position, Velocity]
    most: {type: int, default: 5, min: 1, doc: The most that an inventory holds.}
    points: {type: int, default: 50, doc: Scored for picking it up.}
    pull: {type: float, default: 190, doc: The distance from which it flies to the player.}
  Usable:
    _doc: An item that a key uses up.
    action: string
    hint: {type: string, doc: The key's name on the HUD.}
    heals: int
    spawns: prefab
    sound: asset
  Upgrade:
    _doc: What each of these in the inventory adds to the gun.
    rate: float
    shots: int
    hits: int
  Loot:
    table: {type: prefab, has: [LootTable], doc: What is rolled when this is killed.}
  LootTable:
    chance: {type: float, min: 0, max: 1, doc: Of dropping anything.}
    weights: {type: map, keys: prefab, of: {type: int, min: 1}, doc: Of each item that may drop.}

prefabs:
  Pickup:
    abstract: true
    Position:
    Velocity: {spin: 120}
    Shape: {width: 18, height: 18, layer: 2}
    Text: {size: 13, color: "#0a0c18", layer: 2}
    Item:
    Lifetime: {left: 25}
    Sound: {file: sounds/beacon.wav, volume: 0.15, range: 500}
  Bomb:
    extends: Pickup
    Shape: {color: "#ffb347"}
    Text: {text: B}
    Usable: {action: bomb, hint: Space, spawns: Explosion, sound: sounds/blast.wav}
  Medkit:
    extends: Pickup
    Shape: {color: "#6bf29b"}
    Text: {text: +}
    Item: {most: 2}
    Usable: {action: heal, hint: E, heals: 40, sound: sounds/heal.wav}
  Rapid:
    extends: Pickup
    Shape: {color: "#ffe98a"}
    Text: {text: R}
    Upgrade: {rate: 1}
  Spread:
    extends: Pickup
    Shape: {color: "#7df9ff"}
    Text: {text: S}
    Upgrade: {shots: 1}
  Pierce:
    extends: Pickup
    Shape: {color: "#f5f5ff"}
    Text: {text: P}
    Upgrade: {hits: 1}

  CommonLoot:
    LootTable: {chance: 0.0005, weights: {Bomb: 3, Medkit: 2, Rapid: 1}}
  RareLoot:
    LootTable: {chance: 0.04, weights: {Spread: 2, Pierce: 2, Rapid: 1}}
