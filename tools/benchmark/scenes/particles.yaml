include: common.yaml
systems: [populate.lua, particles.lua]
