include: near_common.yaml
systems: [near.lua]
