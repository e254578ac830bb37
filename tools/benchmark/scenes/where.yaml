include: queries_common.yaml
systems: [where.lua]
