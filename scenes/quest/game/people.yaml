format: 2
include: [items.yaml]

types:
  ItemName: {type: prefab, has: [Item]}
  Speech:
    type: record
    fields:
      holding: {type: ItemName, doc: It is said only to a hero who has this.}
      lines: {type: list, of: string}
      gift: ItemName

components:
  Talker:
    title: string
    speeches: {type: list, of: Speech, doc: The first that fits is said.}
  Hearth:
    _doc: Bringing its fuel ends the game.
    fuel: ItemName

events:
  Kindled: {}
  Dawned: {}
  Ended: {}

resources:
  Talk:
    title: string
    lines: {type: list, of: string, doc: What is left to say. The first is on the screen.}
    shown: {type: float, doc: How many of its letters have appeared.}
    gift: ItemName

prefabs:
  Person:
    abstract: true
    extends: Figure
    Usable:
    children:
      shadow: {prefab: Shadow, Offset: [0, 21]}
  Elder:
    extends: Person
    Sprite: {frame: 6}
    Talker:
      title: Elder Rowan
      speeches:
        - holding: Ember
          lines: ["You have it! Quickly, child, to the beacon."]
        - holding: Sword
          lines: ["The crypt is over the bridge, to the north. The slimes took its key to their grove in the south."]
        - lines:
            - Wren! The beacon has gone out, and without it the sun can't find our valley.
            - One ember of the first fire is left. The Warden keeps it, down in the old crypt.
            - The slimes over the river stole the key. Take my sword, and bring us the morning.
          gift: Sword
  Fisher:
    extends: Person
    Sprite: {frame: 7}
    Talker:
      title: Marl
      speeches:
        - holding: Ember
          lines: ["Is that the ember? Mind my line!"]
        - lines:
            - Three days of dusk, and not one bite.
            - Someone hid a chest in the bushes west of here. A blade would get you in.
  Sign:
    extends: Person
    params: {words: string}
    Sprite: {frame: 21}
    Talker: {speeches: [{lines: [=words]}]}
  Flame:
    extends: Figure
    Sprite: {frame: 32, offset_y: -21, scale_x: 0, scale_y: 0, layer: 1}
    Animation: {current: burn, clips: {burn: {frames: [32, 33, 34, 35]}}}
    Light: {radius: 0}
  Beacon:
    Position:
    Sprite: {image: ../images/beacon.png, offset_y: -33, sort_y: true}
    Usable:
    Hearth: {fuel: Ember}
    children:
      flame:
        prefab: Flame
        enabled: false
        Offset: [0, -66]
