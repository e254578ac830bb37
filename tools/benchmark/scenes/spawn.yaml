include: common.yaml
systems: [spawn.lua]
