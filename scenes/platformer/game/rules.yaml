# Checkpoints, the way from one level to the next, and pausing.
format: 2
use: [audio]
include: [../kit, ../extras/ladder.yaml]

input:
  pause: [p, escape, pad_start]
  retry: [r, pad_back]
  confirm: [enter, pad_b]

components:
  Checkpoint:
    _doc: Refills the hero's hearts and saves the game, the first time that he passes.
    _requires: [Trigger, Animation]
  Exit:
    _doc: Ends the level.
    _requires: Trigger

resources:
  Level:
    _doc: The level being played.
    title: {type: string, doc: Shown at its start.}
    next: {type: string, doc: The scene that its exit leads to. Empty ends the game.}
    stage: {type: enum, values: [playing, lost, leaving, ended]}
    stage_began: {type: float, doc: The world's time then.}
    width: {type: float, doc: Measured from the tiles.}
    height: {type: float, doc: Measured from the tiles.}
  Journey:
    _doc: What goes from level to level, with the Purse.
    seconds: {type: float, doc: Of play so far.}
    saved: {type: bool, doc: The checkpoint's slot holds this game and not an earlier one.}

events:
  CurtainFell:
    _doc: The picture has faded out, after the hero was lost or left the level.

prefabs:
  Flag:
    extends: Sensor
    Checkpoint:
    Collider: {height: 600}      # Too tall to jump over.
    Sprite: {image: ../images/flag.png, frame_width: 96, offset_y: -24}
    Animation: {current: furled, clips: {furled: {frames: [0]}, flying: {frames: [1, 2, 3, 4]}}}
  HollowTree:
    extends: Sensor
    Exit:
    Collider: {width: 12}
    Sprite: {image: ../images/hollow_tree.png, offset_y: -96}
  Home:
    extends: HollowTree
    Sprite: {image: ../images/home.png}

patch:
  Window: {title: Fox Trot, width: 1152, height: 648}
  Music: {volume: 0.5, fade: 1.5}

systems:
  - rules.lua
  - effects.lua
  - hud.lua
