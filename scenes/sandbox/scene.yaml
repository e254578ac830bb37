# Things to knock about with the mouse. In this folder: tessera play .
format: 2
settings: {keep_saved_values: true}
use: [view, physics, input]
include: [parts.yaml]

input:
  grab: [mouse_left]
  blast: [mouse_right]
  drop: [space]

patch:
  Window: {title: Sandbox, width: 960, height: 600, background: "#1b2233"}
  Physics: {gravity_y: 900}

entities:
  floor:
    prefab: Ground
    Position: {x: 480, y: 660}
    Shape: {width: 960, height: 200}
    Collider: {width: 1400, height: 200}
  wall:
    at: [[-100, 200], [1060, 200]]
    Collider: {width: 200, height: 1000}
  ceiling:
    Position: {x: 480, y: -300}
    Collider: {width: 1400, height: 200}

  # A wrecking ball, and a stack for it.
  hook: {prefab: Peg, Position: {x: 270, y: 250}}
  wrecker:
    prefab: Ball
    Position: {x: 60, y: 170}
    Shape: {radius: 28, color: "#8d99ae"}
    Collider: {radius: 28, density: 6, restitution: 0.1}
    Joint: {type: distance, other: hook}
  stack:
    Position: {x: 235, y: 410}
    grid:
      cell: [15, 30]
      legend: {a: Crate, b: RedCrate}
      rows: |
        ....b
        ...a.a
        ..b.b.b
        .a.a.a.a
        b.b.b.b.b

  # A seesaw on a hinge.
  pivot: {prefab: Peg, Position: {x: 560, y: 525}}
  seesaw:
    prefab: Beam
    Position: {x: 560, y: 525}
    Joint: {type: revolute, other: pivot}
  rider: {prefab: Crate, at: [[490, 504], [630, 504]]}

  # A paddle wheel with a motor.
  axle: {prefab: Peg, Position: {x: 690, y: 190}}
  paddle:
    prefab: Beam
    Position: {x: 690, y: 190}
    Shape: {width: 130}
    Collider: {width: 130}
    Joint: {type: revolute, other: axle, motor_speed: 90, motor_force: 5000000}
  blade:
    prefab: Beam
    Position: {x: 690, y: 190, angle: 90}
    Shape: {width: 130}
    Collider: {width: 130}
    Joint: {type: weld, other: paddle, angle: 90}

  # A weight on a spring.
  nail: {prefab: Peg, Position: {x: 480, y: 110}}
  bob:
    prefab: RedCrate
    Position: {x: 480, y: 290}
    Joint: {type: distance, other: nail, length: 90, frequency: 0.8, damping: 0.05}

  # Two sensors: one lifts what is in it, and the other counts.
  fan:
    prefab: Zone
    Position: {x: 890, y: 400}
    Shape: {width: 120, height: 320, color: "#4cc9f022"}
    Collider: {width: 120, height: 320}
    Text: {text: fan, color: "#4cc9f0"}
    Fan:
  ball: {prefab: Ball, at: [[860, 500], [895, 420], [920, 530], [720, 40], [735, 0]]}
  basket:
    prefab: Zone
    Position: {x: 690, y: 385}
    Shape: {width: 110, height: 60, color: "#80ed9922"}
    Collider: {width: 110, height: 60}
    Text: {color: "#80ed99", size: 22, layer: 3}
    Basket:
  basket_floor:
    prefab: Ground
    Position: {x: 690, y: 420}
    Shape: {width: 130, height: 10}
    Collider: {width: 130, height: 10}
  basket_side:
    prefab: Ground
    at: [[630, 385], [750, 385]]
    Shape: {width: 10, height: 60}
    Collider: {width: 10, height: 60}

systems: [hand.lua, zones.lua, paint.lua]
