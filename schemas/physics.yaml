components:
  Body:
    _doc: Hands the entity's Position and Velocity to the simulation.
    _requires: Position
    type:
      type: enum
      values: [dynamic, static, kinematic]
      doc: Forces move a dynamic body, only its Velocity a kinematic one, and nothing a static one.
    gravity_scale: {type: float, default: 1, doc: How much of the world's gravity it feels.}
    damping: {type: float, doc: "How quickly it loses speed and spin, per second."}
    fixed_rotation: {type: bool, doc: It never turns.}
    bullet: {type: bool, doc: "However fast, it doesn't pass through dynamic bodies either."}
  Collider:
    _doc: A shape on the entity's Body, or else on its nearest ancestor's. With neither it is static.
    _requires: Position
    shape: {type: enum, values: [box, circle, polygon], doc: The kind of shape.}
    width: {type: float, default: 32, doc: "A box's, in pixels."}
    height: {type: float, default: 32, doc: "A box's, in pixels."}
    radius: {type: float, default: 16, doc: "A circle's, in pixels."}
    points:
      type: list
      of: {type: list, of: float}
      doc: A convex polygon's 3 to 8 corners, each [x, y] from the entity's Position.
    bevel: {type: float, doc: Pixels cut off each corner of a box.}
    density: {type: float, default: 1, doc: Kilograms a square metre.}
    friction: {type: float, default: 0.6, doc: Zero slides freely. A contact has the geometric mean of the two.}
    restitution: {type: float, doc: "Bounce, from 0 to 1. A contact has the greater of the two."}
    sensor: {type: bool, doc: "It reports contacts, stops nothing and weighs nothing."}
    one_way: {type: bool, doc: "It stops only what comes onto its top, which turns with it."}
    layer: {type: string, default: default, doc: A name for collides_with and queries.}
    collides_with: {type: list, of: string, doc: The layers that it meets. Empty means all. Both colliders must agree.}
  Joint:
    _doc: Ties the entity's body, or else its nearest ancestor's, to another.
    type:
      type: enum
      values: [distance, revolute, prismatic, weld]
      doc: A rod or spring, a hinge, a slider, or a rigid bond.
    other: {type: entity, doc: "What it is tied to. While this is nil, the joint does nothing."}
    anchor_x: {type: float, doc: "Where it holds this entity, in pixels from its centre."}
    anchor_y: {type: float, doc: "Where it holds this entity, in pixels from its centre."}
    other_x: {type: float, doc: "Where it holds the other, in pixels from its centre."}
    other_y: {type: float, doc: "Where it holds the other, in pixels from its centre."}
    length: {type: float, doc: "A distance joint's, in pixels. Zero is replaced by the distance between the anchors."}
    frequency: {type: float, doc: Makes a distance or weld joint a spring of that many cycles a second.}
    damping: {type: float, doc: "A spring's damping ratio: at 1 it doesn't overshoot."}
    angle: {type: float, doc: "This entity's angle less the other's, at rest, in degrees."}
    axis: {type: float, doc: "The direction of a slider on the other, in degrees clockwise from the right."}
    lower: {type: float, doc: "The least travel: a hinge's degrees or a slider's pixels."}
    upper: {type: float, doc: "The most travel. If it and lower are both zero, there is no limit."}
    motor_speed: {type: float, doc: A hinge's degrees or a slider's pixels a second.}
    motor_force: {type: float, doc: The most torque or force that the motor has. Zero turns it off.}
    collide: {type: bool, doc: The two bodies still collide with each other.}
resources:
  Physics:
    _doc: The settings of the simulation.
    gravity_x: {type: float, doc: "Pixels a second squared, to the right."}
    gravity_y: {type: float, default: 294, doc: "Pixels a second squared, down."}
    pixels_per_meter: {type: float, default: 30, doc: Choose it so that moving bodies measure 0.1 to 10 metres.}
    bounce_threshold: {type: float, default: 1, doc: "Metres a second. A slower hit doesn't bounce, unless its restitution is 1."}
events:
  ContactBegan:
    _doc: Two colliders have come to touch. Each one's entity gets this.
    other: {type: entity, doc: The other collider's entity.}
    normal_x: {type: float, doc: Of the unit vector from the receiver to the other.}
    normal_y: {type: float, doc: Of the unit vector from the receiver to the other.}
    speed: {type: float, doc: "How fast they met along the normal, in pixels a second."}
    sensor: {type: bool, doc: One of the two is a sensor.}
  ContactEnded:
    _doc: Two colliders no longer touch. Each one's entity gets this, if it is alive.
    other: {type: entity, doc: "The other collider's entity, or nil if it was destroyed."}
    normal_x: {type: float, doc: As when the contact began.}
    normal_y: {type: float, doc: As when the contact began.}
    speed: {type: float, doc: As when the contact began.}
    sensor: {type: bool, doc: One of the two was a sensor.}
