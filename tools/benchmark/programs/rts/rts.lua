local HARVEST_TIME, LOAD = 0.8, 10

local function moveTo(e, target, dt)
  local p, q = e.Position, target.Position
  local step = e.Worker.speed * dt * (e:has("Laden") and 0.7 or 1)
  local dx, dy = q.x - p.x, q.y - p.y
  local d = math.sqrt(dx * dx + dy * dy)
  if d <= step then return true end
  p.x, p.y = p.x + dx / d * step, p.y + dy / d * step
  return false
end

local states = {}
function states.idle(e, w)
  w.node = world:nearest(e.Position.x, e.Position.y, 120, { "Node" })
  if w.node then w.state = "seeking" end
end
function states.seeking(e, w, dt)
  if not w.node then
    w.state = "idle"
  elseif moveTo(e, w.node, dt) then
    w.state, w.timer = "harvesting", HARVEST_TIME
    e:add("Busy")
  end
end
function states.harvesting(e, w, dt)
  w.timer = w.timer - dt
  if w.timer > 0 then return end
  e:remove("Busy")
  if not w.node then w.state = "idle" return end
  local node = w.node.Node
  w.cargo, w.carrying = math.min(LOAD, node.amount), node.kind
  node.amount = node.amount - w.cargo
  if node.amount == 0 then w.node:destroy() end
  e:add("Laden")
  w.state = "returning"
end
function states.returning(e, w, dt)
  if moveTo(e, w.home, dt) then
    local depot = w.home.Depot
    depot[w.carrying] = depot[w.carrying] + w.cargo
    w.cargo = 0
    e:remove("Laden")
    w.state = "seeking"
  end
end

return {
  { name = "setup",
    start = function()
      for b = 0, world.Map.bases - 1 do
        local x, y = b % 20 * 300, b // 20 * 300
        local hall = world:spawn("Hall", { Position = { x = x, y = y } })
        for i = 1, 12 do
          local r = 30 + 3 * i
          world:spawn(i % 4 == 0 and "Mine" or "Tree",
            { Position = { x = x + r * math.cos(i), y = y + r * math.sin(i) } })
        end
        for i = 1, 30 do
          world:spawn("Peasant", {
            Position = { x = x + 25 * math.cos(i * 0.7), y = y + 25 * math.sin(i * 0.7) },
            Worker = { home = hall, speed = 30 + i },
          })
        end
      end
    end },
  { name = "work", aspect = { "Worker", "Position" },
    each = function(e, dt) states[e.Worker.state](e, e.Worker, dt) end },
  { name = "checksum", phase = "late",
    update = function()
      if world.tick ~= 99 then return end
      local wood, gold = 0, 0
      for e in world:each { "Depot" } do wood, gold = wood + e.Depot.wood, gold + e.Depot.gold end
      print("rts", wood, gold, world:count { "Laden" }, world:count { "Busy" })
    end },
}
