-- The keys in menus.
local common = require("common")
local pages = require("pages")

---@type ActionName[]
local GAME_ACTIONS = { "left", "right", "up", "down", "act", "bag", "back" }

local DAMAGED = "Damaged save"

local function open_title()
  pages.open("title")
  local info = world:save_info(constants.slot)
  for _, slot in ipairs(world:saves()) do
    if slot == constants.slot then
      world.Menu.save_note = info and info.note or DAMAGED
    end
  end
  world.Menu.row = info and 1 or 2
  world:tween("Screen.curtain", 0, 0.6)
end

---@param key string
---@return ActionName?
local function action_of(key)
  for _, action in ipairs(GAME_ACTIONS) do
    for _, bound in ipairs(input.keys(action)) do
      if bound == key then
        return action
      end
    end
  end
end

---Gives the action the next key in place of its key, which is first, or its gamepad button.
---@param action ActionName
local function rebind(action)
  local key = input.any()
  if not key then
    return
  end
  local owner = action_of(key)
  if not owner then
    local keys = input.keys(action)
    keys[key:find("^pad_") and 2 or 1] = key
    input.bind(action, keys)
  elseif owner ~= action and owner ~= "back" then
    common.notify("That key is taken.")
  end
  world.Menu.rebinding = ""
end

---@param negative ActionName
---@param positive ActionName
---@return integer
local function nudge(negative, positive)
  return (input.pressed(positive) and 1 or 0) - (input.pressed(negative) and 1 or 0)
end

local function navigate()
  local menu, rows = world.Menu, pages.rows()
  local across = nudge("left", "right")
  local move = menu.page == "bag" and across or nudge("up", "down")
  menu.row = math.max(1, math.min(menu.row + move, #rows))
  local row = rows[menu.row]
  if input.pressed("back") or menu.page == "bag" and input.pressed("bag") then
    pages.back()
  elseif input.pressed("confirm") and row.choose then
    sound.play("sounds/choose.wav", { volume = 0.6 })
    row.choose()
  elseif across ~= 0 and row.adjust then
    row.adjust(across)
    sound.play("sounds/blip.wav")
  elseif move ~= 0 then
    sound.play("sounds/blip.wav")
  end
end

local function update()
  local menu = world.Menu
  if menu.rebinding ~= "" then
    rebind(menu.rebinding --[[@as ActionName]])
  elseif menu.page ~= "none" then
    navigate()
  elseif world.Game.mode == "title" then
    open_title()
  elseif world.Game.mode == "ended" and input.pressed("confirm") then
    pages.to_title()
  elseif common.playing() and input.pressed("back") then
    pages.open("pause")
  elseif common.playing() and input.pressed("bag") then
    pages.open("bag")
  end
end

---@param failure Event.SlotFailed
local function tell_failure(_, failure)
  if world.Game.mode == "title" then
    print(failure.message) -- Its file and line are for the author.
    world.Menu.save_note = DAMAGED
    common.notify("The save can't be opened.")
  else
    common.notify("The game wasn't saved: " .. failure.message)
  end
end

---@type System
return { while_paused = true, on = { SlotFailed = tell_failure }, update = update }
