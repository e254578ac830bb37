local emit = require("emit")
local start = require("start")

local sqrt = math.sqrt

return {
  aspect = { "Position", "Velocity", "Life" },
  update = function()
    local bench = world.Bench
    local first, count = bench.entities + bench.touched, bench.entities // start.LIFETIME_TICKS
    for i = first, first + count - 1 do
      emit(i)
    end
    bench.touched = bench.touched + count
  end,
  ---@param e Entity
  ---@param dt number
  each = function(e, dt)
    local p, v, life = e.Position, e.Velocity, e.Life
    local vx, vy = v.x, v.y + 9.8 * dt
    local speed = sqrt(vx * vx + vy * vy)
    if speed > 8 then
      vx, vy = vx * 8 / speed, vy * 8 / speed
    end
    local y = p.y + vy * dt
    if y > 10 then
      y, vy = 10, -0.8 * vy
    end
    p.x, p.y = p.x + vx * dt, y
    v.x, v.y = vx, vy
    local t = life.t - dt
    life.t = t
    if t <= 0 then
      e:destroy()
    end
  end,
}
