-- Pausing, dying and starting again.

---@type System
return {
  phase = "late",
  while_paused = true,
  update = function()
    local player = assert(world:find("player"))
    if player.Health.hp <= 0 then
      world.Game.over = true
      world.paused = true
    elseif input.pressed("pause") then
      world.paused = not world.paused
    end
    if world.paused and input.pressed("restart") then
      world:restart()
    end
  end,
}
