-- Whatever has Chase drifts towards the player, and catches him when it is near enough.

local REACH = 26

---@type Entity?
local player

---@type System
return {
  aspect = { "Chase", "Position", "Velocity" },
  update = function()
    player = world:first({ "Player" })
  end,
  each = function(e)
    if not player then
      return
    end
    local dx, dy = player.Position.x - e.Position.x, player.Position.y - e.Position.y
    local distance = math.sqrt(dx * dx + dy * dy)
    if distance < REACH then
      player:emit("Caught")
      e.Position.x, e.Position.y = 0, math.random(world.Window.height)
    else
      e.Velocity.x, e.Velocity.y = dx / distance * e.Chase.speed, dy / distance * e.Chase.speed
    end
  end,
}
