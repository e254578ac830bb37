local PRIORITY = 20

---@type System
return {
  phase = "input",
  after = "kit.keys",
  aspect = { "Duck", "Intent", "Ground", "Claims", "Position" },
  each = function(e)
    local can_duck = e.Duck.allowed and e.Ground.grounded and e.Claims.priority <= PRIORITY
    if not (can_duck and e.Intent.y > 0.5) then
      return
    end
    e.Claims.movement.duck = PRIORITY
    e.Claims.animation.duck = PRIORITY

    local touching = e.Team and e.Team.touching or {}
    for i = #touching, 1, -1 do
      local enemy = touching[i]
      if enemy and enemy.Position.y < e.Position.y then
        table.remove(touching, i)
      end
    end
  end,
}
