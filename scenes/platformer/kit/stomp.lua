---@type System
return {
  phase = "late",
  after = "kit.enemies",
  aspect = { "Stomp", "Intent", "Team", "Velocity", "Position" },
  each = function(e)
    local stomp, touching = e.Stomp, e.Team.touching
    -- The impact may already have stopped the fall.
    local is_fast = math.max(stomp.fall_speed, e.Velocity.y) >= stomp.min_speed
    local stomped, victims = {}, {}
    for _, victim in pairs(stomp.victims) do
      stomped[victim] = true
    end

    for i = #touching, 1, -1 do
      local enemy = touching[i]
      if enemy and not stomped[enemy] and is_fast and not enemy.Spiky and enemy.Position.y > e.Position.y then
        e.Velocity.y = -(e.Intent.jump_held and stomp.held_spring or stomp.spring)
        e:emit("GaveDamage", { other = enemy })
        enemy:emit("TookDamage", { other = e })
        stomped[enemy] = true
        if e.Ground then
          e.Ground.grounded = false
        end
      end
      if stomped[enemy] then
        victims[#victims + 1] = table.remove(touching, i)
      end
    end
    stomp.victims, stomp.fall_speed = victims, e.Velocity.y
  end,
}
