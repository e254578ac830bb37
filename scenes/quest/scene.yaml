# The Last Ember: a top-down adventure. This scene is its title screen, and area.yaml is the game.
#   tessera play .
#   tessera test game_test.lua
format: 2
settings: {id: quest, keep_saved_values: true}
include: [game]

patch:
  Game: {mode: title}

entities:
  camera: {prefab: Lens, Position: [552, 342]}
