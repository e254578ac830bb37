include: common.yaml
systems: [populate.lua, bail.lua]
