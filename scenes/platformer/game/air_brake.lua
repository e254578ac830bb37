-- An ability of this game's own. Like the kit's, it gives way to any claim on movement.

---@type System
return {
  after = "kit.claims",
  aspect = { "AirBrake", "Intent", "Ground", "Claims", "Velocity" },
  each = function(e, dt)
    if e.Intent.x == 0 and not e.Ground.grounded and e.Claims.priority == 0 then
      local most = e.AirBrake.deceleration * dt
      e.Velocity.x = e.Velocity.x - math.max(-most, math.min(e.Velocity.x, most))
    end
  end,
}
