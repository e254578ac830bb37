# A top-down shooter against 20,000 enemies. In this folder:
#
#   tessera play .
#
# While it runs, change a number in enemies.yaml, or the steering in enemies.lua, and save.
format: 2
settings: {keep_saved_values: true}
use: [view, input]
include: [effects.yaml, combat.yaml, items.yaml, player.yaml, enemies.yaml, waves.yaml, sounds.yaml]

input:
  left: [a, left_stick_left]
  right: [d, left_stick_right]
  up: [w, left_stick_up]
  down: [s, left_stick_down]
  fire: [mouse_left]
  fire_left: [left, right_stick_left]
  fire_right: [right, right_stick_right]
  fire_up: [up, right_stick_up]
  fire_down: [down, right_stick_down]
  bomb: [space, mouse_right, pad_right_shoulder]
  heal: [e, pad_left_shoulder]
  pause: [p, pad_start]
  restart: [r, pad_back]

resources:
  Game:
    score: int
    over: bool

patch:
  Window: {title: Swarm, width: 1280, height: 720, background: "#0a0c18"}

entities:
  player: {prefab: Ship}

systems:
  - game.lua
  - waves.lua
  - player.lua
  - enemies.lua
  - combat.lua
  - items.lua
  - effects.lua
  - hud.lua
