---Holds the middle of a view within the map.
---@param place number
---@param view number
---@param extent number
---@return number
local function within(place, view, extent)
  return math.floor(math.max(view / 2, math.min(place, extent - view / 2)) + 0.5)
end

---@type System
return {
  phase = "late",
  aspect = { "Camera", "Follow" },
  each = function(e)
    local map, target = assert(world:find("level")).Tilemap, assert(e.Follow.target).Position
    local jolt = world.tick % 4 < 2 and world.Screen.shake or -world.Screen.shake
    local y = target.y + (world.Options.shake and jolt / 2 or 0)
    e.Position.x = within(target.x, world.Window.width, map.width * map.tile_width)
    e.Position.y = within(y, world.Window.height, map.height * map.tile_height)
  end,
}
