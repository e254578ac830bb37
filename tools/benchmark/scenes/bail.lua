-- move, with a write to an upvalue, which no kernel can do.
local moved = 0

return {
  aspect = { "Position", "Velocity" },
  ---@param e Entity
  ---@param dt number
  each = function(e, dt)
    local p, v = e.Position, e.Velocity
    p.x = p.x + v.x * dt
    p.y = p.y + v.y * dt
    moved = moved + 1
  end,
}
