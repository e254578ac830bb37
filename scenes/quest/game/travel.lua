-- Doors. An area that is left is remembered, so its chests stay open and its enemies stay slain.
local common = require("common")

local function arrive()
  local game, hero = world.Game, common.hero()
  local entrance = world:find("level/" .. game.entrance)
  assert(entrance, ("the map of %s has no object '%s'"):format(constants.area, game.entrance))
  hero.Position.x, hero.Position.y = entrance.Position.x, entrance.Position.y
  hero.Walker.push_x, hero.Walker.push_y = 0, 0
  if hero.Health.hearts == 0 then
    hero.Health.hearts = hero.Health.most
    common.notify("You wake by the cold beacon.")
  end
  game.mode, game.entrance = "playing", ""
  world.Screen.curtain, world.Screen.banner = 1, 1
  world:tween("Screen.curtain", 0, 0.35, { while_paused = true })
  world:tween("Screen.banner", 0, 0.5, { delay = 1.6 })
  if game.saves_on_arrival then
    common.save()
  end
end

local function depart()
  local game = world.Game
  game.mode, game.saves_on_arrival = "playing", true
  if game.bound_for ~= constants.area then
    world:switch("../area.yaml", {
      set = { area = game.bound_for },
      keep = { "Game", common.hero() },
      remember = true,
    })
  end
end

---@type System[]
return {
  {
    name = "arrive",
    when = function()
      return common.playing() and world.Game.entrance ~= ""
    end,
    update = arrive,
  },
  {
    name = "doors",
    aspect = { "Door", "Position", "MapObject" },
    when = common.playing,
    update = function(dt)
      world.Game.seconds = world.Game.seconds + dt
    end,
    each = function(e)
      local at, box = common.hero().Position, e.MapObject
      local dx, dy = math.abs(at.x - e.Position.x), math.abs(at.y - e.Position.y)
      if dx < box.width / 2 and dy < box.height / 2 then
        common.leave(e.Door.area, e.Door.entrance)
      end
    end,
  },
  { name = "depart", phase = "late", on = { FadedOut = depart } },
}
