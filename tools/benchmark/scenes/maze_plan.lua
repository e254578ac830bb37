-- A maze with some loops, and journeys through it, that are the same in any Lua.
local plan = { SIDE = 127 }
local ROOMS = plan.SIDE // 2
local WAYS = { 1, -1, plan.SIDE, -plan.SIDE }
local state = 1

---@param count integer
---@return integer
local function pick(count)
  state = state * 16807 % 2147483647
  return state % count + 1
end

--- Cells are numbered from 1, row by row. Rooms are in the even columns of the even rows.
---@return integer
function plan.random_room()
  local row = 2 * pick(ROOMS)
  return (row - 1) * plan.SIDE + 2 * pick(ROOMS)
end

---@param cell integer
---@return integer, integer
function plan.place_of(cell)
  return (cell - 1) % plan.SIDE + 1, (cell - 1) // plan.SIDE + 1
end

---@param cell integer
---@return boolean
local function is_inside(cell)
  local column, row = plan.place_of(cell)
  return column > 1 and column < plan.SIDE and row > 1 and row < plan.SIDE
end

--- Digs depth first, and then through one wall for each twenty rooms.
---@return boolean[]
function plan.walls()
  local walls, stack = {}, { plan.random_room() }
  for cell = 1, plan.SIDE * plan.SIDE do
    walls[cell] = cell ~= stack[1]
  end
  while #stack > 0 do
    local room, ways = stack[#stack], {}
    for _, way in ipairs(WAYS) do
      if is_inside(room + way) and walls[room + 2 * way] then
        ways[#ways + 1] = way
      end
    end
    if #ways > 0 then
      local way = ways[pick(#ways)]
      walls[room + way], walls[room + 2 * way] = false, false
      stack[#stack + 1] = room + 2 * way
    else
      stack[#stack] = nil
    end
  end
  for _ = 1, ROOMS * ROOMS // 20 do
    local cell = plan.random_room() + WAYS[pick(#WAYS)]
    walls[cell] = not is_inside(cell)
  end
  return walls
end

return plan
