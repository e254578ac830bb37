local cloth = { side = 36, spacing = 10.0, iterations = 5, gravity = 400, damping = 0.99 }
local dt = 1 / 60
local rows, knots, sticks = {}, {}, {}
for row = 1, cloth.side do
  rows[row] = {}
  for col = 1, cloth.side do
    local x, y, gap = col * cloth.spacing, row * cloth.spacing, cloth.spacing
    local knot = { pos = { x = x, y = y }, verlet = { px = x, py = y },
      pinned = row == 1 and col % 5 == 1 }
    rows[row][col], knots[#knots + 1] = knot, knot
    if col > 1 then
      sticks[#sticks + 1] = { stick = { a = rows[row][col - 1], b = knot, length = gap } }
    end
    if row > 1 then
      sticks[#sticks + 1] = { stick = { a = rows[row - 1][col], b = knot, length = gap } }
    end
  end
end
local function integrate(e, time)
  local p, v = e.pos, e.verlet
  local wind = 80 * math.sin(time * 2 + p.y * 0.02)
  local vx, vy = (p.x - v.px) * cloth.damping, (p.y - v.py) * cloth.damping
  v.px, v.py = p.x, p.y
  p.x = p.x + vx + wind * dt * dt
  p.y = p.y + vy + cloth.gravity * dt * dt
end
local function relax(stick)
  local a, b = stick.a, stick.b
  local pa, pb = a.pos, b.pos
  local dx, dy = pb.x - pa.x, pb.y - pa.y
  local d = math.sqrt(dx * dx + dy * dy)
  local k = (d - stick.length) / d * 0.5
  if not a.pinned then pa.x, pa.y = pa.x + dx * k, pa.y + dy * k end
  if not b.pinned then pb.x, pb.y = pb.x - dx * k, pb.y - dy * k end
end
for tick = 0, 99 do
  for _, e in ipairs(knots) do
    if not e.pinned then integrate(e, tick * dt) end
  end
  for _ = 1, cloth.iterations do
    for _, e in ipairs(sticks) do relax(e.stick) end
  end
end
local sum = 0
for _, e in ipairs(knots) do sum = sum + e.pos.x + e.pos.y end
print(string.format("cloth %.3f", sum))
