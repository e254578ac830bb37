local points = require("near_points")

local BOIDS = aspect({ "Boid" })

return {
  start = function()
    local xs, ys = points.scatter(world.Bench.entities)
    for i = 1, #xs do
      world:spawn({ Boid = {}, Position = { x = xs[i], y = ys[i] } })
    end
  end,
  update = function()
    local found, radius = 0, points.RADIUS
    for e in world:each(BOIDS) do
      local p = e.Position
      found = found + #world:near(p.x, p.y, radius, BOIDS)
    end
    world.Bench.found = world.Bench.found + found
  end,
}
