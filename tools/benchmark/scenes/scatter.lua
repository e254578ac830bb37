-- Gives Velocity to a random half of the entities, in random order.
local start = require("start")

return {
  start = function()
    local count = world.Bench.entities
    local specks = {}
    for i = 0, count - 1 do
      local x, y = start.particle(i, count, false)
      specks[i] = world:spawn("Speck", { Position = { x = x, y = y } })
    end
    local order = start.shuffled(count)
    for place = 1, count // 2 do
      local _, _, vx, vy = start.particle(order[place], count, false)
      specks[order[place]]:add("Velocity", { x = vx, y = vy })
    end
  end,
}
