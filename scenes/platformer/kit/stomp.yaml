format: 2
components:
  Stomp:
    _doc: Damages an enemy by falling on it, and springs off.
    _requires: [Intent, Team, Velocity]
    min_speed: {type: float, default: 270, min: 0, doc: "The slowest fall that stomps, in pixels a second."}
    spring: {type: float, default: 720, min: 0, doc: "Pixels a second, up."}
    held_spring: {type: float, default: 810, min: 0, doc: The same with jump held.}
    fall_speed: {type: float, doc: Velocity.y a tick ago.}
    victims:
      type: list
      of: entity
      on_target_destroyed: remove_item
      doc: Those stomped and still in contact.
  Spiky:
    _doc: Can't be stomped.

systems:
  - {script: stomp.lua, name: kit.stomp}
