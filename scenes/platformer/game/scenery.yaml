# What a level is built from. These are the meadow's images, which a level may patch.
format: 2
components:
  Tile:
    _doc: A cell of ground, which shows an edge wherever it has no neighbour.
    _requires: [Position, Sprite]
  Slope:
    _doc: Covers the tops of the two tiles that it stands on, and the side that it leads up to.
    _requires: [Position, Sprite]
  Follow:
    _doc: Keeps a camera on the hero.
    _requires: Position
    lead: {type: float, default: 0.4, doc: Seconds of his movement that it looks ahead.}
    drop: {type: float, default: 110, doc: "Pixels that it looks below him, to keep the ground in view."}
    stiffness: {type: float, default: 5, min: 0.1, doc: Higher catches up sooner.}
  Hint:
    _doc: Words that hang in the air while the hero is near.
    _requires: [Position, Trigger]
    text: string
    shown: bool

prefabs:
  Earth:
    extends: Platform
    Tile:
    Sprite: {image: ../images/meadow/ground.png, frame_width: 48, frame_height: 48, layer: 1}
  RampUp:                        # Also fills the cell to its right.
    extends: Platform
    Slope:
    Collider: {shape: polygon, points: [[-24, 24], [72, 24], [72, -24]]}
    Sprite: {image: ../images/meadow/ramp.png, offset_x: 24, offset_y: 24, layer: 2}
  RampDown:                      # Also fills the cell to its left.
    extends: RampUp
    Collider: {points: [[24, 24], [-72, 24], [-72, -24]]}
    Sprite: {flip: true}
  Plank:
    extends: Platform
    Collider: {one_way: true}
    Sprite: {image: ../images/plank.png, offset_y: -12, layer: 1}
  LadderTop:
    extends: Ladder
    children:
      rung: {prefab: Platform, Offset: , Collider: {one_way: true}}
  Water:
    Position:
    Sprite: {image: ../images/meadow/water.png, frame_width: 48, offset_y: 24, layer: 8}
    Animation: {current: ripple, clips: {ripple: {frames: [0, 1, 2, 3], fps: 5}}}

  Sign:
    extends: Sensor
    Collider: {width: 480, height: 720}
    Hint:

  Flowers:
    Position:
    Sprite: {image: ../images/meadow/plants.png, frame_width: 144, offset_y: -72, layer: -1}
  Toadstools: {extends: Flowers, Sprite: {frame: 1}}
  Bush: {extends: Flowers, Sprite: {frame: 2, layer: -2}}
  Tree: {extends: Flowers, Sprite: {frame: 3, layer: -3}}

  Sparkle:
    Position:
    Dying: {left: 0.25}
    Sprite: {image: ../images/sparkle.png, frame_width: 48, layer: 9}
    Animation: {current: burst, clips: {burst: {frames: [0, 1, 2, 3], fps: 16, loop: false}}}
  Dust:
    extends: Sparkle
    Sprite: {image: ../images/dust.png, frame_width: 72, offset_y: 18}

entities:
  camera:
    Position:
    Camera:
    Follow:
  sky:
    Position: {x: 576, y: 324}
    Sprite: {image: ../images/meadow/sky.png, parallax: 0, layer: -14}
  clouds:
    at: [[576, 170], [1728, 170], [2880, 170]]
    Sprite: {image: ../images/meadow/clouds.png, parallax: 0.08, layer: -12}
  mountains:
    at: [[576, 445], [1728, 445], [2880, 445]]
    Sprite: {image: ../images/meadow/mountains.png, parallax: 0.15, layer: -13}
  forest:
    at: [[576, 505], [1728, 505], [2880, 505], [4032, 505]]
    Sprite: {image: ../images/meadow/forest.png, parallax: 0.35, layer: -11}

systems:
  - tiles.lua
  - camera.lua
