include: queries_common.yaml
systems: [order.lua]
