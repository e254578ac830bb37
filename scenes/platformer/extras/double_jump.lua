-- It runs after the kit's abilities, so it sees only a press that none of them has used.

---@type System
return {
  after = "kit.claims",
  aspect = { "DoubleJump", "Intent", "Ground", "Claims", "Velocity" },
  each = function(e)
    local double = e.DoubleJump
    if e.Ground.entity then
      double.spent = false
    elseif e.Intent.jump and not double.spent and e.Claims.priority == 0 then
      double.spent, e.Intent.jump = true, false
      e.Velocity.y = -double.speed
      e:emit("Jumped")
    end
  end,
}
