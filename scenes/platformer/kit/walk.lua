local CLIP_PRIORITY = 10

---@type System
return {
  after = "kit.claims",
  aspect = { "Walk", "Intent", "Ground", "Claims", "Velocity", "Body", "Collider" },
  each = function(e, dt)
    local walk, ground, velocity = e.Walk, e.Ground, e.Velocity
    local along_x, along_y = 1, 0
    if ground.grounded then
      along_x, along_y = ground.normal_y, -ground.normal_x
    end
    local own_x, own_y = velocity.x - ground.velocity_x, velocity.y - ground.velocity_y
    local speed = own_x * along_x + own_y * along_y
    local wish = e.Claims.priority > 0 and 0 or e.Intent.x

    e.Collider.friction = wish == 0 and walk.resting_friction or walk.moving_friction
    if wish ~= 0 then
      -- Allowing for what gravity is about to add gives the same top speed uphill and down.
      local slide = world.Physics.gravity_y * e.Body.gravity_scale * along_y * dt
      local most = walk.acceleration * dt
      local change = math.max(-most, math.min(most, wish * walk.speed - speed - slide))
      velocity.x = velocity.x + change * along_x
      velocity.y = velocity.y + change * along_y
      e.Claims.facing = wish > 0 and 1 or -1
      speed = speed + change
    end
    if ground.grounded and math.abs(speed) > walk.shown_above then
      e.Claims.animation.walk = CLIP_PRIORITY
    end
  end,
  removed = function(e, last)
    if e:has("Collider") then
      e.Collider.friction = last.Walk.resting_friction
    end
  end,
}
