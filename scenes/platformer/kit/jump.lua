local CLIP_PRIORITY = 30

---@type System
return {
  after = "kit.claims",
  aspect = { "Jump", "Intent", "Ground", "Claims", "Velocity" },
  each = function(e, dt)
    local jump, intent, ground, velocity = e.Jump, e.Intent, e.Ground, e.Velocity
    jump.early_left = intent.jump and jump.early or math.max(0, jump.early_left - dt)
    jump.late_left = ground.grounded and jump.late or math.max(0, jump.late_left - dt)
    local has_footing = ground.grounded or jump.late_left > 0

    if e.Claims.priority > 0 then
      jump.early_left, jump.late_left = 0, 0
    elseif has_footing and (intent.jump or jump.early_left > 0) then
      velocity.y = math.min(0, ground.velocity_y) - jump.speed
      intent.jump, ground.grounded = false, false
      jump.early_left, jump.late_left = 0, 0
      e:emit("Jumped")
    elseif intent.jump_held and not ground.grounded and velocity.y < 0 then
      velocity.y = velocity.y - jump.float * dt
    end
    if not ground.grounded then
      e.Claims.animation.jump = CLIP_PRIORITY
    end
  end,
}
