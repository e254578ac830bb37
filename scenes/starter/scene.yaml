# Collect the coins and keep away from the ghosts, with the arrow keys or WASD.
#
#   tessera play .                 play it, and save an edit to this file while it runs
#   tessera test game_test.lua     run its tests
format: 2
settings: {keep_saved_values: true}
use: [view, input]

input:
  left: [left, a, pad_left]
  right: [right, d, pad_right]
  up: [up, w, pad_up]
  down: [down, s, pad_down]

components:
  Player:
    speed: {type: float, default: 240, doc: Pixels a second.}
  Chase:
    _doc: Drifts towards the player.
    speed: {type: float, default: 60, doc: Pixels a second.}
  Treasure:
    points: {type: int, default: 1}

resources:
  Score: {points: int, best: int}

events:
  Caught: {}

prefabs:
  Hero:
    Position:
    Velocity:
    Player:
    Shape: {kind: circle, radius: 16, color: "#6ee7b7", layer: 2}
  Coin:
    Position:
    Treasure: {points: 1}
    Shape: {kind: circle, radius: 9, color: "#fcd34d"}
  Ghost:
    Position:
    Velocity:
    Chase: {speed: 60}
    Shape: {kind: circle, radius: 20, color: "#f472b6c0", layer: 1}

entities:
  hero: {prefab: Hero, Position: {x: 400, y: 300}}
  coin:
    prefab: Coin
    at: [[520, 300], [280, 300], [400, 180], [400, 420], [140, 480], [660, 120]]
  ghost:
    prefab: Ghost
    at: [[60, 60], [740, 540]]

patch:
  Window: {title: Coins and ghosts, width: 800, height: 600, background: "#1e1b34"}

systems:
  - steer.lua
  - chase.lua
  - score.lua
