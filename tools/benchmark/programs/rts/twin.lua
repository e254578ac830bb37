local HARVEST_TIME, LOAD, CELL, DT, BASES = 0.8, 10, 120, 1 / 10, 300
local halls, workers, grid = {}, {}, {}
local function nearest(x, y, r)
  local best, bestD = nil, r * r
  for i = math.floor((x - r) / CELL), math.floor((x + r) / CELL) do
    for j = math.floor((y - r) / CELL), math.floor((y + r) / CELL) do
      local cell = grid[i * 4096 + j]
      for k = 1, cell and #cell or 0 do
        local o = cell[k]
        local d = (o.pos.x - x) ^ 2 + (o.pos.y - y) ^ 2
        if d < bestD and not o.dead then best, bestD = o, d end
      end
    end
  end
  return best
end
local function moveTo(e, target, dt)
  local p, q = e.pos, target.pos
  local step = e.worker.speed * dt * (e.laden and 0.7 or 1)
  local dx, dy = q.x - p.x, q.y - p.y
  local d = math.sqrt(dx * dx + dy * dy)
  if d <= step then return true end
  p.x, p.y = p.x + dx / d * step, p.y + dy / d * step
  return false
end
local states = {}
function states.idle(e, w)
  w.node = nearest(e.pos.x, e.pos.y, 120)
  if w.node then w.state = "seeking" end
end
function states.seeking(e, w, dt)
  if w.node.dead then
    w.state = "idle"
  elseif moveTo(e, w.node, dt) then
    w.state, w.timer, e.busy = "harvesting", HARVEST_TIME, true
  end
end
function states.harvesting(e, w, dt)
  w.timer = w.timer - dt
  if w.timer > 0 then return end
  e.busy = nil
  if w.node.dead then w.state = "idle" return end
  local node = w.node.node
  w.cargo, w.carrying = math.min(LOAD, node.amount), node.kind
  node.amount = node.amount - w.cargo
  if node.amount == 0 then w.node.dead = true end
  e.laden, w.state = true, "returning"
end
function states.returning(e, w, dt)
  if moveTo(e, w.home, dt) then
    local depot = w.home.depot
    depot[w.carrying] = depot[w.carrying] + w.cargo
    w.cargo, e.laden, w.state = 0, nil, "seeking"
  end
end
for b = 0, BASES - 1 do
  local x, y = b % 20 * 300, math.floor(b / 20) * 300
  local hall = { pos = { x = x, y = y }, depot = { wood = 0, gold = 0 } }
  halls[#halls + 1] = hall
  for i = 1, 12 do
    local r = 30 + 3 * i
    local e = { pos = { x = x + r * math.cos(i), y = y + r * math.sin(i) },
      node = i % 4 == 0 and { kind = "gold", amount = 300 }
        or { kind = "wood", amount = 120 } }
    local key = math.floor(e.pos.x / CELL) * 4096 + math.floor(e.pos.y / CELL)
    grid[key] = grid[key] or {}
    table.insert(grid[key], e)
  end
  for i = 1, 30 do
    workers[#workers + 1] = {
      pos = { x = x + 25 * math.cos(i * 0.7), y = y + 25 * math.sin(i * 0.7) },
      worker = { state = "idle", home = hall, speed = 30 + i, timer = 0, cargo = 0, carrying = "" },
    }
  end
end
for _ = 1, 100 do
  for _, e in ipairs(workers) do states[e.worker.state](e, e.worker, DT) end
end
local wood, gold, laden, busy = 0, 0, 0, 0
for _, e in ipairs(halls) do wood, gold = wood + e.depot.wood, gold + e.depot.gold end
for _, e in ipairs(workers) do
  laden, busy = laden + (e.laden and 1 or 0), busy + (e.busy and 1 or 0)
end
print("rts", wood, gold, laden, busy)
