include: queries_common.yaml
systems: [where_by_hand.lua]
