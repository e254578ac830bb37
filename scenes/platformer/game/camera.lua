-- The camera leads the hero, and stays inside the walls at the level's two ends.
local WALL = constants.tile

---@param camera Entity
---@param dt number Infinite to arrive at once.
local function follow(camera, dt)
  local hero = world:first({ "Player" })
  if not hero then
    return
  end
  local at, rule, level = camera.Position, camera.Follow, world.Level
  local half_width, half_height = world.Window.width / 2, world.Window.height / 2
  local x = hero.Position.x + hero.Velocity.x * rule.lead
  x = math.max(WALL + half_width, math.min(x, level.width - WALL - half_width))
  local y = hero.Position.y + rule.drop
  y = math.min(math.max(y, half_height - WALL), level.height - half_height)
  local share = 1 - math.exp(-rule.stiffness * dt)
  at.x, at.y = at.x + (x - at.x) * share, at.y + (y - at.y) * share
end

---@type System
return {
  phase = "late",
  aspect = { "Follow" },
  added = function(camera)
    follow(camera, math.huge)
  end,
  each = follow,
}
