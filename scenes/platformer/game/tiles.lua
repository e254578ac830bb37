-- Picks each tile's frame from its neighbours and measures the level, again after each edit.
local CELL = constants.tile
local VARIANTS = 4
local SIDES = { { 0, -1 }, { 1, 0 }, { 0, 1 }, { -1, 0 } } -- Worth 1, 2, 4 and 8 frames when open.

---@param x number
---@param y number
---@return integer
local function cell_at(x, y)
  return math.floor(x / CELL) * 1009 + math.floor(y / CELL)
end

local function lay_tiles()
  local filled, width, height = {}, 0.0, 0.0
  for tile in world:each({ any = { "Tile", "Belt" } }) do
    local at = tile.Position
    filled[cell_at(at.x, at.y)] = true
    width, height = math.max(width, at.x + CELL / 2), math.max(height, at.y + CELL / 2)
  end
  for slope in world:each({ "Slope" }) do
    local at = slope.Position
    filled[cell_at(at.x, at.y)] = true
    filled[cell_at(at.x + (slope.Sprite.flip and -CELL or CELL), at.y)] = true
  end
  for tile in world:each({ "Tile" }) do
    local at = tile.Position
    local cell = cell_at(at.x, at.y)
    local frame = cell * cell % 23 % VARIANTS * 16
    for number, side in ipairs(SIDES) do
      local x, y = at.x + side[1] * CELL, at.y + side[2] * CELL
      if y < height and not filled[cell_at(x, y)] then
        frame = frame + (1 << number - 1)
      end
    end
    tile.Sprite.frame = frame
  end
  world.Level.width, world.Level.height = width, height
end

---@type System
return {
  phase = "input",
  while_paused = true,
  loaded = lay_tiles,
}
