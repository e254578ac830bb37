include: common.yaml
systems: [populate.lua, schedule.lua]
