include: common.yaml
systems: [scatter.lua, move.lua]
