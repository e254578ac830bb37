local systems = {}

for i = 1, 100 do
  systems[i] = {
    name = "move" .. i,
    aspect = { "Position", "Velocity" },
    ---@param e Entity
    ---@param dt number
    each = function(e, dt)
      local p, v = e.Position, e.Velocity
      p.x = p.x + v.x * dt
      p.y = p.y + v.y * dt
    end,
  }
end

return systems
