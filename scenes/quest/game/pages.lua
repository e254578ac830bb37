-- The rows of each menu. menu.lua acts on them, and hud.lua draws them.
local bag = require("bag")
local common = require("common")

---@class Row
---@field label string
---@field value? string
---@field level? number Drawn as a bar, from 0 to 1.
---@field item? PrefabName
---@field choose? fun()
---@field adjust? fun(by: integer) For left and right.

local pages = {}

---@param page "none"|"title"|"pause"|"options"|"bag"
function pages.open(page)
  world.Menu.page, world.Menu.row = page, 1
  world.paused = page ~= "none" and world.Game.mode ~= "title"
end

---Goes to the page that this one was opened from.
function pages.back()
  if world.Game.mode == "title" then
    pages.open("title")
  else
    pages.open(world.Menu.page == "options" and "pause" or "none")
  end
end

function pages.to_title()
  world:switch("../scene.yaml", { forget = true })
end

local function continue_game()
  world:restore(constants.slot, { on_error = "SlotFailed" })
end

local function new_game()
  world:switch("../area.yaml", { forget = true })
end

local function open_options()
  pages.open("options")
end

local function quit()
  world:quit()
end

-- A save that fails calls off the switch, so nothing is lost.
local function save_and_quit()
  pages.open("none")
  common.save()
  pages.to_title()
end

---@param label string
---@param field "music"|"effects"
---@return Row
local function volume(label, field)
  local function adjust(by)
    local tenths = math.floor(world.Volume[field] * 10 + 0.5) + by
    world.Volume[field] = math.max(0, math.min(tenths, 10)) / 10
  end
  return { label = label, level = world.Volume[field], adjust = adjust }
end

---@param label string
---@param resource table
---@param field string
---@return Row
local function toggle(label, resource, field)
  local function flip()
    resource[field] = not resource[field]
  end
  return { label = label, value = resource[field] and "On" or "Off", choose = flip, adjust = flip }
end

---@param label string
---@param action ActionName
---@return Row
local function binding(label, action)
  local function choose()
    world.Menu.rebinding = action
  end
  local value = world.Menu.rebinding == action and "Press a key" or pages.key(action)
  return { label = label, value = value, choose = choose }
end

---An action's first key, as it is shown to the player.
---@param action ActionName
---@return string
function pages.key(action)
  return ((input.keys(action)[1] or "none"):gsub("_", " "):gsub("^%l", string.upper))
end

---@type table<string, fun(): Row[]>
local ROWS = {
  title = function()
    local note = world.Menu.save_note
    return {
      note == "" and { label = "Continue", value = "No save yet" }
        or { label = "Continue", value = note, choose = continue_game },
      { label = "New game", choose = new_game },
      { label = "Options", choose = open_options },
      { label = "Quit", choose = quit },
    }
  end,
  pause = function()
    return {
      { label = "Resume", choose = pages.back },
      { label = "Options", choose = open_options },
      { label = "Save and quit", choose = save_and_quit },
    }
  end,
  options = function()
    return {
      volume("Music", "music"),
      volume("Sounds", "effects"),
      toggle("Fullscreen", world.Window, "fullscreen"),
      toggle("Screen shake", world.Options, "shake"),
      binding("Sword and talk", "act"),
      binding("Bag", "bag"),
      { label = "Back", choose = pages.back },
    }
  end,
  bag = function()
    local rows = {}
    for number, item in ipairs(world:prefabs({ "Item" })) do
      local function use()
        bag.use(item)
      end
      rows[number] = { label = world:prefab(item).Item.title, item = item, choose = use }
    end
    return rows
  end,
}

---@return Row[]
function pages.rows()
  return ROWS[world.Menu.page]()
end

return pages
