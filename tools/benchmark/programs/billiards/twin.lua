math.randomseed(1)
local t, dt = { balls = 520, width = 1200, height = 300, friction = 0.2, bounce = 0.95 }, 1 / 60

---@class Vec
---@field x number
---@field y number
local Vec = {}
Vec.__index = Vec

---@return Vec
function Vec.new(x, y) return setmetatable({ x = x, y = y }, Vec) end
function Vec.__add(a, b) return Vec.new(a.x + b.x, a.y + b.y) end
function Vec.__sub(a, b) return Vec.new(a.x - b.x, a.y - b.y) end
function Vec.__mul(a, k) return Vec.new(a.x * k, a.y * k) end
function Vec:dot(other) return self.x * other.x + self.y * other.y end
function Vec:length() return math.sqrt(self:dot(self)) end
function Vec:normalized() return self * (1 / self:length()) end

---@return number position, number velocity
local function cushion(position, velocity, low, high)
  if position < low then return 2 * low - position, math.abs(velocity) end
  if position > high then return 2 * high - position, -math.abs(velocity) end
  return position, velocity
end

local function collide(a, b)
  local gap = b.pos - a.pos
  local overlap = a.ball.radius + b.ball.radius - gap:length()
  if overlap <= 0 then return end
  local normal = gap:normalized()
  local share = b.ball.mass / (a.ball.mass + b.ball.mass)
  a.pos = a.pos - normal * (overlap * share)
  b.pos = b.pos + normal * (overlap * (1 - share))
  local closing = (a.vel - b.vel):dot(normal)
  if closing > 0 then
    local impulse = normal * (closing * (1 + t.bounce))
    a.vel = a.vel - impulse * share
    b.vel = b.vel + impulse * (1 - share)
    a.ball.hits, b.ball.hits = a.ball.hits + 1, b.ball.hits + 1
  end
end

local function leftEdge(e) return e.pos.x - e.ball.radius end

local marbles = {}
for i = 1, t.balls do
  local radius = 4 + math.random() * 5
  marbles[i] = {
    pos = Vec.new(math.random() * t.width, math.random() * t.height),
    vel = Vec.new(math.random(-200, 200), math.random(-200, 200)),
    ball = { radius = radius, mass = radius * radius, hits = 0 },
  }
end
local function roll(e)
  e.vel = e.vel * (1 - t.friction * dt)
  local p, v, r = e.pos, e.vel, e.ball.radius
  p.x, v.x = cushion(p.x, v.x, r, t.width - r)
  p.y, v.y = cushion(p.y, v.y, r, t.height - r)
  p.x, p.y = p.x + v.x * dt, p.y + v.y * dt
end
local function sweep()
  local balls = {}
  for _, e in ipairs(marbles) do balls[#balls + 1] = e end
  table.sort(balls, function(a, b) return leftEdge(a) < leftEdge(b) end)
  for i, a in ipairs(balls) do
    local right = a.pos.x + a.ball.radius
    for j = i + 1, #balls do
      if leftEdge(balls[j]) > right then break end
      collide(a, balls[j])
    end
  end
end
for _ = 1, 100 do
  for _, e in ipairs(marbles) do roll(e) end
  sweep()
end
local hits, sum = 0, Vec.new(0, 0)
for _, e in ipairs(marbles) do hits, sum = hits + e.ball.hits, sum + e.pos end
print(string.format("billiards %d %.3f", hits, sum:length()))
