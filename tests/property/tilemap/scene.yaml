use: [tilemap]
entities:
  level:
    Position: [-100.5, 37]
    tilemap: {file: empty.tmx, solid: [Walls]}
