include: common.yaml
systems: [populate.lua, toggle.lua]
