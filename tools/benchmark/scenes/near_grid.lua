-- The baseline touches no entity. Its cells are as wide as the radius, have integer keys, and chain
-- their points through one array, so that building the grid makes no table for a cell.
local points = require("near_points")

local RADIUS, STRIDE = points.RADIUS, 1 << 16
local floor = math.floor
local scattered_x, scattered_y, firsts
local links = {}

local function build()
  local xs, ys, heads = scattered_x, scattered_y, {}
  for i = 1, #xs do
    local key = floor(ys[i] / RADIUS) * STRIDE + floor(xs[i] / RADIUS)
    links[i] = heads[key] or false
    heads[key] = i
  end
  firsts = heads
end

---@param x number
---@param y number
---@return integer[]
local function near(x, y)
  local xs, ys, heads, nexts, reach = scattered_x, scattered_y, firsts, links, RADIUS * RADIUS
  local list, count = {}, 0
  local centre = floor(y / RADIUS) * STRIDE + floor(x / RADIUS)
  for row = centre - STRIDE, centre + STRIDE, STRIDE do
    for key = row - 1, row + 1 do
      local i = heads[key]
      while i do
        local dx, dy = xs[i] - x, ys[i] - y
        if dx * dx + dy * dy <= reach then
          count = count + 1
          list[count] = i
        end
        i = nexts[i]
      end
    end
  end
  return list
end

return {
  start = function()
    scattered_x, scattered_y = points.scatter(world.Bench.entities)
  end,
  update = function()
    build()
    local found, xs, ys = 0, scattered_x, scattered_y
    for i = 1, #xs do
      found = found + #near(xs[i], ys[i])
    end
    world.Bench.found = world.Bench.found + found
  end,
}
