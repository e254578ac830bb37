# Items are data: a bag holds their prefabs' names, and has a place for each prefab with an Item.
# An instance is that item lying on the ground.
format: 2
include: [base.yaml]

components:
  Item:
    title: string
    text: string
    effect: {type: variant, of: {Heal: {hearts: int}, Grow: {hearts: int}}, doc: What using it up does.}
  Weapon: {damage: int, reach: float}
  Bag:
    items: {type: map, keys: prefab, of: int}
  Container:
    item: {type: prefab, has: [Item]}
  Lock:
    key: {type: prefab, has: [Item]}
  Usable: {_doc: Gets Used when the hero acts on it.}

events:
  Used: {}

prefabs:
  Pickup:
    abstract: true
    extends: Figure
    Item:
    children:
      shadow: {prefab: Shadow, Offset: [0, 18]}
  Sword:
    extends: Pickup
    Item: {title: Old sword, text: It cuts slimes and bushes alike.}
    Weapon: {damage: 1, reach: 66}
    Sprite: {frame: 24}
  Key:
    extends: Pickup
    Item: {title: Crypt key, text: It is still a little sticky.}
    Sprite: {frame: 25}
  Berries:
    extends: Pickup
    Item: {title: Berries, text: They restore a heart., effect: {Heal: {hearts: 1}}}
    Sprite: {frame: 26}
  Tonic:
    extends: Pickup
    Item: {title: Red tonic, text: It restores five hearts., effect: {Heal: {hearts: 5}}}
    Sprite: {frame: 27}
  HeartStone:
    extends: Pickup
    Item: {title: Heart stone, text: Use it to gain a heart for good., effect: {Grow: {hearts: 1}}}
    Sprite: {frame: 28}
  Ember:
    extends: Pickup
    Item: {title: The last ember, text: Take it to the beacon in the village.}
    Sprite: {frame: 29}
    Light: {radius: 90}

  Chest:
    extends: Figure
    Sprite: {frame: 19}
    Animation: {current: shut, clips: {shut: {frames: [19]}, open: {frames: [20]}}}
    Container: {item: Berries}
    Usable:
  Gate:
    extends: Figure
    Sprite: {frame: 22}
    Lock: {key: Key}
    Usable:
