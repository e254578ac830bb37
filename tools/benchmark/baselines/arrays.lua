-- The fastest scripted form: LuaJIT, one flat array a field, one loop. The entities that move are
-- packed at the front.
local start = require("scenes.start")
local tally = require("scenes.tally")

local sqrt = math.sqrt

local function move(xs, ys, vxs, vys, count, dt)
  for i = 1, count do
    xs[i] = xs[i] + vxs[i] * dt
    ys[i] = ys[i] + vys[i] * dt
  end
end

local function fly(xs, ys, vxs, vys, lives, count, dt)
  for i = 1, count do
    local vx, vy = vxs[i], vys[i] + 9.8 * dt
    local speed = sqrt(vx * vx + vy * vy)
    if speed > 8 then
      vx, vy = vx * 8 / speed, vy * 8 / speed
    end
    local y = ys[i] + vy * dt
    if y > 10 then
      y, vy = 10, -0.8 * vy
    end
    xs[i], ys[i] = xs[i] + vx * dt, y
    vxs[i], vys[i] = vx, vy
    lives[i] = lives[i] - dt
  end
end

---@param work string
---@param count integer
---@return fun(dt: number) tick, fun(sums: Sums) add_up
return function(work, count)
  local xs, ys, vxs, vys, lives = {}, {}, {}, {}, {}
  local live, spawned = count, 0
  local order = work == "fragmented" and start.shuffled(count)
  for i = 1, count do
    local index = order and order[i] or i - 1
    xs[i], ys[i], vxs[i], vys[i], lives[i] = start.particle(index, count, work == "expiry")
    if order and i > count / 2 then
      vxs[i], vys[i] = 0, 0
    end
  end

  local ticks = {}

  function ticks.move(dt)
    move(xs, ys, vxs, vys, count, dt)
  end

  function ticks.fragmented(dt)
    move(xs, ys, vxs, vys, count / 2, dt)
  end

  function ticks.particles(dt)
    fly(xs, ys, vxs, vys, lives, count, dt)
  end

  function ticks.expiry(dt)
    local n = live
    for _ = 1, count / start.LIFETIME_TICKS do
      n = n + 1
      xs[n], ys[n], vxs[n], vys[n], lives[n] = start.particle(count + spawned, count, true)
      spawned = spawned + 1
    end
    fly(xs, ys, vxs, vys, lives, n, dt)
    for i = n, 1, -1 do
      if lives[i] <= 0 then
        xs[i], ys[i], vxs[i], vys[i], lives[i] = xs[n], ys[n], vxs[n], vys[n], lives[n]
        n = n - 1
      end
    end
    live = n
  end

  return ticks[work], function(sums)
    sums.touched = spawned
    for i = 1, live do
      tally.add(sums, xs[i], ys[i], vxs[i], vys[i], lives[i])
    end
  end
end
