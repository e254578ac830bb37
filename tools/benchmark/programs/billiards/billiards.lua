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
function Vec.of(component) return Vec.new(component.x, component.y) end
function Vec:store(component) component.x, component.y = self.x, self.y end

---@return number position, number velocity
local function cushion(position, velocity, low, high)
  if position < low then return 2 * low - position, math.abs(velocity) end
  if position > high then return 2 * high - position, -math.abs(velocity) end
  return position, velocity
end

---@param a Entity
---@param b Entity
local function collide(a, b)
  local pa, pb = Vec.of(a.Position), Vec.of(b.Position)
  local gap = pb - pa
  local overlap = a.Ball.radius + b.Ball.radius - gap:length()
  if overlap <= 0 then return end
  local normal = gap:normalized()
  local share = b.Ball.mass / (a.Ball.mass + b.Ball.mass)
  Vec.store(pa - normal * (overlap * share), a.Position)
  Vec.store(pb + normal * (overlap * (1 - share)), b.Position)
  local va, vb = Vec.of(a.Velocity), Vec.of(b.Velocity)
  local closing = (va - vb):dot(normal)
  if closing > 0 then
    local impulse = normal * (closing * (1 + world.Table.bounce))
    Vec.store(va - impulse * share, a.Velocity)
    Vec.store(vb + impulse * (1 - share), b.Velocity)
    a.Ball.hits, b.Ball.hits = a.Ball.hits + 1, b.Ball.hits + 1
  end
end

local function leftEdge(e) return e.Position.x - e.Ball.radius end

return {
  { name = "setup",
    start = function()
      local t = world.Table
      for _ = 1, t.balls do
        local radius = 4 + math.random() * 5
        world:spawn("Marble", {
          Position = { x = math.random() * t.width, y = math.random() * t.height },
          Velocity = { x = math.random(-200, 200), y = math.random(-200, 200) },
          Ball = { radius = radius, mass = radius * radius },
        })
      end
    end },
  { name = "roll", aspect = { "Ball", "Position", "Velocity" },
    each = function(e, dt)
      local p, v, r, t = e.Position, e.Velocity, e.Ball.radius, world.Table
      Vec.store(Vec.of(v) * (1 - t.friction * dt), v)
      p.x, v.x = cushion(p.x, v.x, r, t.width - r)
      p.y, v.y = cushion(p.y, v.y, r, t.height - r)
    end },
  { name = "sweep", phase = "late",
    update = function()
      local balls = {}
      for e in world:each { "Ball" } do balls[#balls + 1] = e end
      table.sort(balls, function(a, b) return leftEdge(a) < leftEdge(b) end)
      for i, a in ipairs(balls) do
        local right = a.Position.x + a.Ball.radius
        for j = i + 1, #balls do
          if leftEdge(balls[j]) > right then break end
          collide(a, balls[j])
        end
      end
    end },
  { name = "checksum", phase = "late",
    update = function()
      if world.tick ~= 99 then return end
      local hits, sum = 0, Vec.new(0, 0)
      for e in world:each { "Ball" } do hits, sum = hits + e.Ball.hits, sum + Vec.of(e.Position) end
      print(string.format("billiards %d %.3f", hits, sum:length()))
    end },
}
