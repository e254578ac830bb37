local function relax(stick)
  local a, b = stick.a, stick.b
  local pa, pb = a.Position, b.Position
  local dx, dy = pb.x - pa.x, pb.y - pa.y
  local d = math.sqrt(dx * dx + dy * dy)
  local k = (d - stick.length) / d * 0.5
  if not a:has("Pinned") then pa.x, pa.y = pa.x + dx * k, pa.y + dy * k end
  if not b:has("Pinned") then pb.x, pb.y = pb.x - dx * k, pb.y - dy * k end
end

return {
  { name = "setup",
    start = function()
      local side, gap = world.Cloth.side, world.Cloth.spacing
      local knots = {}
      for row = 1, side do
        knots[row] = {}
        for col = 1, side do
          local x, y = col * gap, row * gap
          local knot = world:spawn("Knot",
            { Position = { x = x, y = y }, Verlet = { px = x, py = y } })
          knots[row][col] = knot
          if row == 1 and col % 5 == 1 then knot:add("Pinned") end
          if col > 1 then
            world:spawn("Thread", { Stick = { a = knots[row][col - 1], b = knot, length = gap } })
          end
          if row > 1 then
            world:spawn("Thread", { Stick = { a = knots[row - 1][col], b = knot, length = gap } })
          end
        end
      end
    end },
  { name = "integrate", aspect = { all = { "Position", "Verlet" }, none = { "Pinned" } },
    each = function(e, dt)
      local p, v, cloth = e.Position, e.Verlet, world.Cloth
      local wind = 80 * math.sin(world.time * 2 + p.y * 0.02)
      local vx, vy = (p.x - v.px) * cloth.damping, (p.y - v.py) * cloth.damping
      v.px, v.py = p.x, p.y
      p.x = p.x + vx + wind * dt * dt
      p.y = p.y + vy + cloth.gravity * dt * dt
    end },
  { name = "constrain",
    update = function()
      for _ = 1, world.Cloth.iterations do
        for e in world:each { "Stick" } do relax(e.Stick) end
      end
    end },
  { name = "checksum", phase = "late",
    update = function()
      if world.tick ~= 99 then return end
      local sum = 0
      for e in world:each { "Verlet" } do sum = sum + e.Position.x + e.Position.y end
      print(string.format("cloth %.3f", sum))
    end },
}
