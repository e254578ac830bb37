math.randomseed(1)
local DIRECTIONS = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }

---@class Heap
---@field items {node: table, priority: number}[]
local Heap = {}
Heap.__index = Heap

---@return Heap
function Heap.new() return setmetatable({ items = {} }, Heap) end

function Heap:empty() return #self.items == 0 end

function Heap:push(node, priority)
  local items = self.items
  local i = #items + 1
  items[i] = { node = node, priority = priority }
  while i > 1 do
    local parent = math.floor(i / 2)
    if items[parent].priority <= items[i].priority then break end
    items[i], items[parent] = items[parent], items[i]
    i = parent
  end
end

function Heap:pop()
  local items = self.items
  local top = items[1]
  items[1] = items[#items]
  items[#items] = nil
  local i = 1
  while i * 2 <= #items do
    local child = i * 2
    if child < #items and items[child + 1].priority < items[child].priority then
      child = child + 1
    end
    if items[i].priority <= items[child].priority then break end
    items[i], items[child] = items[child], items[i]
    i = child
  end
  return top.node
end

local grid = {}

---@return {x: integer, y: integer}[] # The last step first. Empty if there is no way.
local function findPath(start, goal)
  local open, cost, cameFrom, closed = Heap.new(), { [start] = 0 }, {}, {}
  open:push(start, 0)
  while not open:empty() do
    local node = open:pop()
    if node == goal then break end
    if not closed[node] then
      closed[node] = true
      for _, d in ipairs(DIRECTIONS) do
        local row = grid[node.y + d[2]]
        local to = row and row[node.x + d[1]]
        if to and not to.solid and cost[node] + to.cost < (cost[to] or math.huge) then
          cost[to], cameFrom[to] = cost[node] + to.cost, node
          open:push(to, cost[to] + math.abs(goal.x - to.x) + math.abs(goal.y - to.y))
        end
      end
    end
  end
  local path, node = {}, goal
  while cameFrom[node] do
    table.insert(path, { x = node.x, y = node.y })
    node = cameFrom[node]
  end
  return path
end

local map, walkers = { size = 64, obstacles = 1200, walkers = 200 }, {}
for y = 1, map.size do
  grid[y] = {}
  for x = 1, map.size do grid[y][x] = { x = x, y = y, cost = 1, solid = false } end
end
for i = 1, map.obstacles do
  local x, y = math.random(map.size), math.random(map.size)
  grid[y][x].cost, grid[y][x].solid = 4, i % 2 == 0
end
for i = 1, map.walkers do
  walkers[i] = { cell = { x = math.random(map.size), y = math.random(map.size) },
    walker = { route = {}, wait = 0, trips = 0 } }
end
local function walk(e)
  local w, at = e.walker, e.cell
  if w.wait > 0 then
    w.wait = w.wait - 1
  elseif #w.route > 0 then
    local step = table.remove(w.route)
    at.x, at.y = step.x, step.y
    w.wait = grid[at.y][at.x].cost - 1
    if #w.route == 0 then w.trips = w.trips + 1 end
  else
    local goal = grid[math.random(map.size)][math.random(map.size)]
    if not goal.solid then w.route = findPath(grid[at.y][at.x], goal) end
  end
end
for _ = 1, 100 do
  for _, e in ipairs(walkers) do walk(e) end
end
local trips, sum = 0, 0
for _, e in ipairs(walkers) do
  trips, sum = trips + e.walker.trips, sum + e.cell.x * e.cell.y + #e.walker.route
end
print("paths", trips, sum)
