# What every ability may rely on, and all that abilities share.
format: 2
use: [input, physics, view]

input:
  left: [left, a, pad_left, left_stick_left]
  right: [right, d, pad_right, left_stick_right]
  up: [up, w, pad_up, left_stick_up]
  down: [down, s, pad_down, left_stick_down]
  jump: [space, z, pad_a]

patch:
  Physics: {gravity_y: 4050, pixels_per_meter: 30}

components:
  Intent:
    _doc: What a character wants to do. The keys or an AI write it in the input phase.
    x: {type: float, doc: "From -1, left, to 1, right."}
    y: {type: float, doc: "From -1, up, to 1, down."}
    jump: {type: bool, doc: "Asks for one jump. It lasts a tick, and the ability that acts on it clears it."}
    jump_held: {type: bool, doc: Asks for a higher jump.}
  Controls:
    _doc: Fills Intent from the keys.
    _requires: Intent
  Ground:
    _doc: What a character stands on, as of the last physics step.
    max_slope: {type: float, default: 45, min: 0, max: 89, doc: "The steepest ground, in degrees."}
    grounded: {type: bool, doc: A solid contact's normal is within max_slope of down. A take-off clears it.}
    entity: {type: entity, doc: "The ground, or nil."}
    normal_x: {type: float, doc: Of the unit vector into the ground. It points down in the air.}
    normal_y: {type: float, default: 1, doc: Of the unit vector into the ground.}
    velocity_x: {type: float, doc: The ground's own. Zero in the air.}
    velocity_y: {type: float, doc: The ground's own. Zero in the air.}
  Team:
    _doc: Says who is whose enemy.
    name: {type: string, doc: The team that this entity is on.}
    enemies: {type: list, of: string, doc: The teams that it fights.}
    touching: {type: list, of: entity, doc: The enemies in contact. An ability takes out those that it deals with.}
  Claims:
    _doc: Settles which ability moves a character and which clip shows. A claim lasts one tick.
    movement: {type: map, of: int, doc: Priorities by claimant. Claim before kit.claims runs.}
    priority: {type: int, doc: "That of the winning claim on movement, or 0. An ability with less must keep still."}
    animation: {type: map, of: int, doc: Priorities by clip. Claim before kit.show runs.}
    spare_clips:
      type: map
      doc: "Comes with a claim on animation, for a character whose Animation lacks that clip."
      of:
        type: record
        fields:
          frames: {type: list, of: int}
          fps: {type: float, default: 10}
    borrowed: {type: string, doc: The spare clip that is now in Animation.clips.}
    facing: {type: int, default: 1, doc: "1 is right, as the art is drawn, and -1 left."}
  Player:
    _doc: Collects coins, and sets off sensors, teleporters, reward boxes and waiting platforms.

events:
  Jumped:
    _doc: Sent to a character that jumps.
  GaveDamage:
    _doc: Sent to the one that stomped or hurt another.
    other: {type: entity, doc: The victim.}
  TookDamage:
    _doc: Sent to the one that was stomped or hurt.
    other: {type: entity, doc: The attacker.}

prefabs:
  Sized:
    abstract: true
    params:
      width: {type: float, default: 40, min: 0, doc: Pixels.}
      height: {type: float, default: 40, min: 0, doc: Pixels.}
    Position:
    Collider: {width: =width, height: =height}
    Shape: {width: =width, height: =height}

systems:
  - base.lua
