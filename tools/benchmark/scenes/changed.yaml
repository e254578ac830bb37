include: common.yaml
systems: [populate.lua, changed.lua]
