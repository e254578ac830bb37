-- A particle as a plain table, and the work done on one.
local sqrt = math.sqrt

local function new(x, y, vx, vy, life)
  return { Position = { x = x, y = y }, Velocity = { x = vx, y = vy }, Life = { t = life } }
end

local function move(e, dt)
  local p, v = e.Position, e.Velocity
  p.x = p.x + v.x * dt
  p.y = p.y + v.y * dt
end

---@return boolean expired
local function fly(e, dt)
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
  return t <= 0
end

return { new = new, move = move, fly = fly }
