-- All that is drawn over the world: hearts, speech, notices and menus.
local bag = require("bag")
local common = require("common")
local pages = require("pages")
local ui = require("ui")

local WIDTH, HEIGHT, MIDDLE = 960, 540, 480
local CENTRED = { align = 0.5 }

---@return integer # A few pixels that come and go.
local function bob()
  return world.tick // 20 % 2 * 3
end

---@param hero Entity
local function draw_status(hero)
  for heart = 1, hero.Health.most do
    local frame = heart <= hero.Health.hearts and 0 or 1
    draw.image("images/heart.png", 30 * heart - 12, 18, { frame = frame, frame_width = 27 })
  end
  if world.paused then
    return
  end
  ui.write(pages.key("bag") .. ": bag", WIDTH - 21, 18, { align = 1 })
  local title = constants.areas[constants.area].title
  ui.write(title, MIDDLE, 402, { align = 0.5, scale = 2, alpha = world.Screen.banner })
  for boss in world:each({ "Boss", "Hunter" }) do
    if boss.Hunter.hunting then
      ui.write(boss.Boss.title, MIDDLE, HEIGHT - 72, CENTRED)
      draw.rect(MIDDLE - 183, HEIGHT - 39, 366, 18, ui.INK)
      draw.rect(MIDDLE - 180, HEIGHT - 36, 360 * boss.Health.hearts / boss.Health.most, 12, ui.RED)
    end
  end
end

local function draw_talk()
  local talk = world.Talk
  local text, left = talk.lines[1] or "", math.floor(talk.shown)
  ui.panel(48, 378, WIDTH - 96, 144)
  if talk.title ~= "" then
    ui.panel(72, 333, #talk.title * ui.LETTER + 45, 54)
    ui.write(talk.title, 93, 348, { color = ui.GOLD })
  end
  for number, line in ipairs(ui.wrap(text, 44)) do
    ui.write(line:sub(1, math.max(left, 0)), 78, 369 + ui.LINE * number)
    left = left - #line - 1
  end
  if talk.shown >= #text then
    ui.write(">", WIDTH - 90 + bob(), 480, { color = ui.GOLD })
  end
end

---@param top number
---@param width number
local function draw_rows(top, width)
  local rows, left, right = pages.rows(), MIDDLE - width / 2, MIDDLE + width / 2 - 33
  ui.panel(left, top, width, 39 * #rows + 42)
  for number, row in ipairs(rows) do
    local y, chosen = top + 39 * number - 12, number == world.Menu.row
    local color = chosen and ui.GOLD or ui.CREAM
    ui.write(chosen and ">" or "", left + 24 + bob(), y, { color = color })
    ui.write(row.label, left + 54, y, { color = color })
    ui.write(row.value or "", right, y, { align = 1, color = chosen and ui.CREAM or ui.GREY })
    for notch = 1, row.level and 10 or 0 do
      local lit = notch <= row.level * 10 + 0.5
      draw.rect(right - 195 + 18 * notch, y + 3, 12, 21, lit and color or "#4c4f78")
    end
  end
end

---@param text string
---@param y number
local function heading(text, y)
  ui.write(text, MIDDLE, y, { align = 0.5, scale = 2, color = ui.GOLD })
end

local function draw_bag()
  local rows = pages.rows()
  local width = math.max(78 * #rows + 60, 750)
  ui.panel(MIDDLE - width / 2, 156, width, 261)
  ui.panel(MIDDLE - width / 2 + 24, 120, 99, 57)
  ui.write("Bag", MIDDLE - width / 2 + 45, 135, { color = ui.GOLD })
  for number, row in ipairs(rows) do
    local x, item = MIDDLE + 78 * (number - 1 - #rows / 2) + 6, assert(row.item)
    local count, chosen = bag.count(item), number == world.Menu.row
    draw.rect(x, 189, 66, 66, "#3a3658")
    draw.rect(x, 189, 66, 66, chosen and ui.GOLD or "#4c4f78", { outline = 3 })
    ui.icon(item, x + 9, 198, count == 0 and "#00000050" or nil)
    ui.write(count > 1 and tostring(count) or "", x + 66, 234, { align = 1 })
    if chosen and count > 0 then
      local facts = world:prefab(item).Item
      ui.write(facts.title, MIDDLE, 282, { align = 0.5, color = ui.GOLD })
      ui.write(facts.text, MIDDLE, 321, CENTRED)
      ui.write(facts.effect and "Enter: use" or "", MIDDLE, 363, { align = 0.5, color = ui.GREY })
    elseif chosen then
      ui.write("Empty", MIDDLE, 321, { align = 0.5, color = ui.GREY })
    end
  end
end

local function draw_menu()
  local page = world.Menu.page
  draw.rect(0, 0, WIDTH, HEIGHT, ui.INK, { alpha = page == "title" and 0.1 or 0.5 })
  if page == "title" then
    ui.write("The Last Ember", MIDDLE, 36, { align = 0.5, scale = 3, color = ui.GOLD })
    draw_rows(333, 660)
  elseif page == "options" then
    heading("Options", 111)
    draw_rows(186, 630)
  elseif page == "pause" then
    heading("Paused", 132)
    draw_rows(204, 360)
  else
    draw_bag()
  end
end

local function draw_ending()
  heading("Morning has come", 33)
  ui.panel(150, 417, WIDTH - 300, 105)
  ui.write("You lit the beacon in " .. common.clock() .. ".", MIDDLE, 441, CENTRED)
  ui.write("Enter: back to the title", MIDDLE, 477, { align = 0.5, color = ui.GREY })
end

local function draw_notice()
  local alpha, lines = world.Screen.notice_alpha, ui.wrap(world.Screen.notice, 46)
  local width = (#lines > 1 and 46 or #lines[1]) * ui.LETTER + 54
  ui.panel(MIDDLE - width / 2, 54, width, ui.LINE * #lines + 27, alpha)
  for number, line in ipairs(lines) do
    ui.write(line, MIDDLE, 39 + ui.LINE * number, { align = 0.5, alpha = alpha })
  end
end

local function draw_screen()
  local mode, screen = world.Game.mode, world.Screen
  if world.Menu.page ~= "none" then
    draw_menu()
  end
  if mode == "ended" then
    draw_ending()
  elseif mode ~= "title" and mode ~= "cutscene" then
    draw_status(common.hero())
  end
  if mode == "talking" then
    draw_talk()
  end
  draw.rect(0, 0, WIDTH, 54 * screen.bars, ui.INK)
  draw.rect(0, HEIGHT - 54 * screen.bars, WIDTH, 54 * screen.bars, ui.INK)
  if screen.notice_alpha > 0 then
    draw_notice()
  end
  draw.rect(0, 0, WIDTH, HEIGHT, ui.INK, { alpha = screen.curtain })
end

---@type System
return {
  phase = "draw",
  update = function()
    local target = common.playing() and not world.paused and common.hero().Player.target
    if target then
      ui.write(pages.key("act"), target.Position.x, target.Position.y - 60 - bob(), CENTRED)
    end
    draw.screen(draw_screen)
  end,
}
