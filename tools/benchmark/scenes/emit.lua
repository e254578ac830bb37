local start = require("start")

---@param i integer The particle's number, from zero.
return function(i)
  local bench = world.Bench
  local x, y, vx, vy, life = start.particle(i, bench.entities, bench.expires)
  world:spawn("Particle", {
    Position = { x = x, y = y },
    Velocity = { x = vx, y = vy },
    Life = { t = life },
  })
end
