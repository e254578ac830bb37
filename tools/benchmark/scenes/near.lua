local points = require("near_points")

local BOIDS = aspect({ "Boid" })
local xs, ys

return {
  start = function()
    xs, ys = points.scatter(world.Bench.entities)
    for i = 1, #xs do
      world:spawn({ Boid = {}, Position = { x = xs[i], y = ys[i] } })
    end
  end,
  update = function()
    local found, radius = 0, points.RADIUS
    for i = 1, #xs do
      found = found + #world:near(xs[i], ys[i], radius, BOIDS)
    end
    world.Bench.found = world.Bench.found + found
  end,
}
