-- scenes/maze.lua in stock Lua: A* with a binary heap of integers, over arrays that it reuses.
local plan = require("scenes.maze_plan")

local SIDE = plan.SIDE
local WAYS = { 1, -1, SIDE, -SIDE }
local CELL_BITS = 16
local CELL_MASK = (1 << CELL_BITS) - 1
local abs = math.abs

local walls = plan.walls()
local heap, size = {}, 0
local costs, parents, reached, closed, search = {}, {}, {}, {}, 0
for cell = 1, #walls do
  costs[cell], parents[cell], reached[cell], closed[cell] = 0, 0, 0, 0
end

---@param entry integer
local function push(entry)
  size = size + 1
  local at = size
  while at > 1 and heap[at // 2] > entry do
    heap[at] = heap[at // 2]
    at = at // 2
  end
  heap[at] = entry
end

---@return integer
local function pop()
  local first, last, at, child = heap[1], heap[size], 1, 2
  size = size - 1
  while child <= size do
    if child < size and heap[child + 1] < heap[child] then
      child = child + 1
    end
    if heap[child] >= last then
      break
    end
    heap[at], at, child = heap[child], child, 2 * child
  end
  heap[at] = last
  return first
end

---@param start integer
---@param goal integer
---@return {x: number, y: number}[]
local function find_path(start, goal)
  local goal_x, goal_y = (goal - 1) % SIDE, (goal - 1) // SIDE
  local cell = start
  search, size = search + 1, 0
  costs[start], reached[start] = 0, search
  while cell ~= goal do
    if closed[cell] ~= search then
      closed[cell] = search
      local cost = costs[cell] + 1
      for i = 1, 4 do
        local to = cell + WAYS[i]
        if not walls[to] and (reached[to] ~= search or cost < costs[to]) then
          costs[to], parents[to], reached[to] = cost, cell, search
          local left = abs((to - 1) % SIDE - goal_x) + abs((to - 1) // SIDE - goal_y)
          push((cost + left) << CELL_BITS | to)
        end
      end
    end
    cell = pop() & CELL_MASK
  end
  local path = {}
  for i = costs[goal], 1, -1 do
    path[i] = { x = (cell - 1) % SIDE * 16 + 8, y = (cell - 1) // SIDE * 16 + 8 }
    cell = parents[cell]
  end
  return path
end

return function()
  local steps = 0
  return function()
    local start = plan.random_room()
    steps = steps + #find_path(start, plan.random_room())
  end, function(sums)
    sums.touched = steps
  end
end
