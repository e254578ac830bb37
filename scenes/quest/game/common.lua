-- Helpers for the other scripts. The rules use only arithmetic and square roots, which give the
-- same bits on every system, so a recording plays the same everywhere.
local common = {}

---@return Entity
function common.hero()
  return assert(world:find("hero"))
end

---@return boolean
function common.playing()
  return world.Game.mode == "playing"
end

---@param x number
---@param y number
---@return number x
---@return number y
---@return number length
function common.unit(x, y)
  local length = math.sqrt(x * x + y * y)
  if length == 0 then
    return 0, 0, 0
  end
  return x / length, y / length, length
end

---Moves a walker as far as the walls let it.
---@param e Entity
---@param dx number
---@param dy number
function common.slide(e, dx, dy)
  local at, walker = e.Position, e.Walker
  local options = { through = walker.through }
  at.x, at.y = tilemap.move(at.x, at.y, walker.size, walker.size, dx, dy, options)
end

---@param x number
---@param y number
function common.puff(x, y)
  world:spawn("Puff", { Position = { x = x, y = y } }):emit("Expired", {}, 0.28)
end

---Shows a line at the top of the screen for a while.
---@param text string
function common.notify(text)
  world.Screen.notice, world.Screen.notice_alpha = text, 1
  world:tween("Screen.notice_alpha", 0, 0.4, { delay = 2 + #text / 40, while_paused = true })
end

---@param pixels number
function common.shake(pixels)
  world.Screen.shake = pixels
  world:tween("Screen.shake", 0, 0.3)
end

---@param title string
---@param lines string[]
---@param gift? PrefabName
function common.say(title, lines, gift)
  local talk = world.Talk
  talk.title, talk.lines, talk.gift, talk.shown = title, lines, gift, 0
  world.Game.mode = "talking"
end

---Fades out, and goes to an object in an area.
---@param area string
---@param entrance string
function common.leave(area, entrance)
  local game = world.Game
  game.mode, game.bound_for, game.entrance = "leaving", area, entrance
  world:tween("Screen.curtain", 1, 0.35, { on_done = "FadedOut" })
end

---@return string
function common.clock()
  local seconds = math.floor(world.Game.seconds)
  return ("%d:%02d"):format(seconds // 60, seconds % 60)
end

function common.save()
  local note = ("%s, %s"):format(constants.areas[constants.area].title, common.clock())
  world:save(constants.slot, { note = note, on_error = "SlotFailed" })
end

return common
