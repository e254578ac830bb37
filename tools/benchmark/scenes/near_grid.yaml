include: near_common.yaml
systems: [near_grid.lua]
