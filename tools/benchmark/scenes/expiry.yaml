include: common.yaml
patch:
  Bench: {expires: true}
systems: [populate.lua, expiry.lua]
