local PRIORITY = 50

---@type System
return {
  before = "kit.claims",
  aspect = { "Hurtable", "Team", "Claims", "Velocity", "Position" },
  each = function(e, dt)
    local hurtable = e.Hurtable
    hurtable.left = hurtable.left > dt * 1.5 and hurtable.left - dt or 0

    for _, enemy in pairs(e.Team.touching) do
      if enemy and hurtable.left == 0 then
        hurtable.left = math.max(hurtable.duration, dt)
        e.Velocity.x = enemy.Position.x > e.Position.x and -hurtable.fling_x or hurtable.fling_x
        e.Velocity.y = -hurtable.fling_y
        e:emit("TookDamage", { other = enemy })
        enemy:emit("GaveDamage", { other = e })
      end
    end
    if hurtable.left > 0 then
      e.Claims.movement.hurt = PRIORITY
      e.Claims.animation.hurt = PRIORITY
    end
  end,
}
