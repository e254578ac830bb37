-- The keys move the player, who stays within the window.

---@type System
return {
  aspect = { "Player", "Position", "Velocity" },
  each = function(e)
    e.Velocity.x = input.axis("left", "right") * e.Player.speed
    e.Velocity.y = input.axis("up", "down") * e.Player.speed
    e.Position.x = math.max(0, math.min(world.Window.width, e.Position.x))
    e.Position.y = math.max(0, math.min(world.Window.height, e.Position.y))
  end,
}
