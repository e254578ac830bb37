format: 2
components:
  Fan:
    _doc: A sensor that blows the bodies in it upwards.
    lift: {type: float, default: 1700, doc: Pixels a second squared.}
  Basket:
    _doc: A sensor that shows how many bodies are in it.
  Blast:
    _doc: The ring that a blast leaves.
    age: {type: float, doc: From 0 to 1.}

events:
  Faded: {_doc: A Blast has run its course.}

resources:
  Hand:
    held: entity
    grip: {type: float, default: 14, doc: How quickly what is held follows the mouse.}
    reach: {type: float, default: 170, doc: Of a blast.}
    power: {type: float, default: 1100, doc: The speed that a blast gives at its centre.}

prefabs:
  Ground:
    Position:
    Shape: {color: "#323e5a"}
    Collider:
  Peg:
    Position:
    Shape: {kind: circle, radius: 5, color: "#edf2f4", layer: 2}
    Body: {type: static}
  Zone:
    Position:
    Shape: {layer: -2}
    Collider: {sensor: true}
    Text:
  Loose:
    abstract: true
    Position:
    Velocity:
    Body:
  Crate:
    extends: Loose
    Shape: {width: 28, height: 28, color: "#f4b860"}
    Collider: {width: 29, height: 29}
  RedCrate:
    extends: Crate
    Shape: {color: "#ef6f6c"}
  Beam:
    extends: Loose
    Shape: {width: 200, height: 12, color: "#9d8df1"}
    Collider: {width: 200, height: 12, density: 2}
  Ball:
    extends: Loose
    Body: {damping: 0.1}
    Shape: {kind: circle, radius: 13, color: "#4cc9f0"}
    Collider: {shape: circle, radius: 13, restitution: 0.5}
