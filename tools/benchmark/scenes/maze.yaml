include: queries_common.yaml
use: [tilemap]
entities:
  level: {tilemap: {file: maze.tmx, solid: [Walls]}}
systems: [maze.lua]
