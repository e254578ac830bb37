---@param e Entity
---@param enemy Entity
---@return boolean
local function can_land_on(e, enemy)
  return not enemy.Spiky and enemy.Position.y > e.Position.y
end

---@param e Entity
---@param enemy Entity
local function spring_off(e, enemy)
  e.Velocity.y = -(e.Intent.jump_held and e.Stomp.held_spring or e.Stomp.spring)
  if e.Ground then
    e.Ground.grounded = false
  end
  e:emit("GaveDamage", { other = enemy })
  enemy:emit("TookDamage", { other = e })
end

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
    for _, victim in ipairs(stomp.victims) do
      stomped[victim] = true
    end

    for i = #touching, 1, -1 do
      local enemy = touching[i]
      if enemy and not stomped[enemy] and is_fast and can_land_on(e, enemy) then
        spring_off(e, enemy)
        stomped[enemy] = true
      end
      if stomped[enemy] then
        victims[#victims + 1] = table.remove(touching, i)
      end
    end
    stomp.victims, stomp.fall_speed = victims, e.Velocity.y
  end,
}
