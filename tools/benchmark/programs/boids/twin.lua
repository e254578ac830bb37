math.randomseed(1)
local cfg = { count = 1500, size = 1000, cohesion = 0.6, alignment = 1.5, separation = 600 }
local CELL, dt = 40, 1 / 60
local boids = {}
for i = 1, cfg.count do
  boids[i] = {
    pos = { x = math.random() * cfg.size, y = math.random() * cfg.size },
    vel = { x = math.random() * 100 - 50, y = math.random() * 100 - 50 },
    boid = { sight = 40, maxSpeed = 90 },
  }
end
local function limit(x, y, max)
  local len = math.sqrt(x * x + y * y)
  if len > max then return x / len * max, y / len * max end
  return x, y
end
local grid
local function rebuild()
  grid = {}
  for _, e in ipairs(boids) do
    local key = math.floor(e.pos.x / CELL) * 4096 + math.floor(e.pos.y / CELL)
    local cell = grid[key]
    if not cell then cell = {}; grid[key] = cell end
    cell[#cell + 1] = e
  end
end
local function near(x, y, r)
  local out = {}
  for i = math.floor((x - r) / CELL), math.floor((x + r) / CELL) do
    for j = math.floor((y - r) / CELL), math.floor((y + r) / CELL) do
      local cell = grid[i * 4096 + j]
      if cell then
        for k = 1, #cell do
          local o = cell[k]
          local dx, dy = o.pos.x - x, o.pos.y - y
          if dx * dx + dy * dy <= r * r then out[#out + 1] = o end
        end
      end
    end
  end
  return out
end
local function flock(e)
  local p, v = e.pos, e.vel
  local cx, cy, ax, ay, sx, sy, n = 0, 0, 0, 0, 0, 0, 0
  for _, other in ipairs(near(p.x, p.y, e.boid.sight)) do
    if other ~= e then
      local op, ov = other.pos, other.vel
      local dx, dy = op.x - p.x, op.y - p.y
      local d2 = dx * dx + dy * dy + 0.01
      cx, cy = cx + dx, cy + dy
      ax, ay = ax + ov.x, ay + ov.y
      sx, sy = sx - dx / d2, sy - dy / d2
      n = n + 1
    end
  end
  if n > 0 then
    local fx = cx / n * cfg.cohesion + (ax / n - v.x) * cfg.alignment + sx * cfg.separation
    local fy = cy / n * cfg.cohesion + (ay / n - v.y) * cfg.alignment + sy * cfg.separation
    v.x, v.y = limit(v.x + fx * dt, v.y + fy * dt, e.boid.maxSpeed)
  end
end
for _ = 1, 100 do
  rebuild()
  for _, e in ipairs(boids) do flock(e) end
  for _, e in ipairs(boids) do e.pos.x, e.pos.y = e.pos.x + e.vel.x * dt, e.pos.y + e.vel.y * dt end
  for _, e in ipairs(boids) do e.pos.x, e.pos.y = e.pos.x % cfg.size, e.pos.y % cfg.size end
end
local sum = 0
for _, e in ipairs(boids) do sum = sum + e.pos.x + e.pos.y end
print(string.format("boids %.3f", sum))
