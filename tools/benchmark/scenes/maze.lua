-- Each tick finds one path through the maze.
local plan = require("maze_plan")

---@return number, number
local function random_point()
  local column, row = plan.place_of(plan.random_room())
  return column * 16 - 8, row * 16 - 8
end

return {
  start = function()
    local layer = world:find("level/Walls")
    for cell, is_wall in ipairs(plan.walls()) do
      local column, row = plan.place_of(cell)
      tilemap.set(layer, column, row, is_wall and 1 or 0)
    end
  end,
  update = function()
    local x, y = random_point()
    world.Bench.touched = world.Bench.touched + #tilemap.path(x, y, random_point())
  end,
}
