# What the rest share: the state of play, the map, the keys and the order of the systems.
format: 2
use: [audio, input, tilemap]

constants:
  cell: 48
  area: vale
  areas: # Each has a map of its name in maps/, and a track in music/.
    vale: {title: Willow Vale, gloom: "#28186840", shadows: 0}
    crypt: {title: The Old Crypt, gloom: "#140c2818", shadows: 0.6}

input:
  left: [left, a, pad_left, left_stick_left]
  right: [right, d, pad_right, left_stick_right]
  up: [up, w, pad_up, left_stick_up]
  down: [down, s, pad_down, left_stick_down]
  act: [space, pad_a]
  bag: [i, pad_y]
  confirm: [enter, space, pad_a]
  back: [escape, pad_start, pad_b]

components:
  Follow: {target: entity}
  Light: {radius: float, color: {type: color, default: "#ffb054"}}
  Door: {area: string, entrance: {type: string, doc: The name of an object in that area's map.}}

events:
  Expired: {}
  FadedOut: {}
  SlotFailed: {message: string}

resources:
  Game:
    _doc: It goes with the hero from area to area.
    mode: {type: enum, values: [playing, title, talking, leaving, cutscene, ended]}
    bound_for: {type: string, doc: "While leaving, the next area."}
    entrance: {type: string, default: home, doc: "Where the hero is to appear, until he has."}
    saves_on_arrival: bool
    seconds: float
  Screen:
    curtain: {type: float, default: 1}
    gloom: {type: color, default: "=areas[area].gloom"}
    shake: float
    bars: {type: float, doc: "How far a cutscene's black bars have come in, from 0 to 1."}
    banner: {type: float, doc: The opacity of the area's name.}
    notice: string
    notice_alpha: float

prefabs:
  Figure:
    abstract: true
    Position:
    Sprite: &sprite
      {image: ../images/sprites.png, frame_width: =cell, frame_height: =cell, sort_y: true}
  Shadow:
    Position:
    Offset: [0, 12]
    Sprite: {<<: *sprite, frame: 23, alpha: 0.3, sort_y: false}
  Puff:
    extends: Figure
    Sprite: {frame: 36, layer: 1}
    Animation: {current: burst, clips: {burst: {frames: [36, 37, 38, 39], fps: 14, loop: false}}}
  Torch:
    extends: Figure
    Sprite: {frame: 30}
    Animation: {current: burn, clips: {burn: {frames: [30, 31], fps: "=random_float(5, 7)"}}}
    Light: {radius: 84}
  Doorway: {Door: }
  Lens: {Position: , Camera: }

entities:
  level:
    tilemap:
      file: '="../maps/" .. area .. ".tmx"'
      solid: [Walls, Fixtures]
      layers: {Scenery: 0, Fixtures: 0}

patch:
  Window: {title: The Last Ember, width: 960, height: 540, background: "#1c1230"}
  Music: {track: '="../music/" .. area .. ".ogg"', volume: 0.6, fade: 1}

systems: [travel.lua, hero.lua, enemies.lua, combat.lua, items.lua, talk.lua, ending.lua, menu.lua,
          camera.lua, lighting.lua, hud.lua]
