include: common.yaml
systems: [populate.lua, move.lua]
