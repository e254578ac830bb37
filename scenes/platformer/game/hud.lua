local write = require("letters")

local GOLD, CREAM = "#ffcd38", "#fff3dc"
local FADE_SECONDS, TITLE_SECONDS = 0.4, 2.5

---@param color string "#rrggbb"
---@param opacity number It is held between 0 and 1.
---@return string
local function faded(color, opacity)
  return ("%s%02x"):format(color, math.floor(math.max(0, math.min(opacity, 1)) * 255))
end

---@param opacity number
local function curtain(opacity)
  if opacity > 0 then
    draw.rect(0, 0, world.Window.width, world.Window.height, faded("#1c1230", opacity))
  end
end

---@return string
local function clock()
  local seconds = math.floor(world.Journey.seconds)
  return ("%d:%02d"):format(seconds // 60, seconds % 60)
end

---@param title string
---@param lines string[]
local function card(title, lines)
  local middle = world.Window.width / 2
  local left, top, width, height = middle - 390, 114, 780, 174 + 42 * #lines
  draw.rect(left, top, width, height, "#2b1d3ae0")
  draw.rect(left, top, width, height, CREAM, { outline = 3 })
  write(title, middle, 150, { align = 0.5, scale = 3, color = GOLD })
  for number, line in ipairs(lines) do
    write(line, middle, 230 + 42 * number, { align = 0.5, color = CREAM })
  end
end

local function draw_status()
  local hero = world:first({ "Hearts" })
  for heart = 1, hero and hero.Hearts.most or 0 do
    local frame = hero and heart <= hero.Hearts.left and 0 or 1
    draw.image("images/heart.png", 33 * heart - 9, 24, { frame = frame, frame_width = 27 })
  end
  draw.image("images/coin.png", 21, 57, { frame_width = 36 })
  write(tostring(world.Purse.coins), 63, 63, { color = GOLD })
  write(clock(), world.Window.width - 27, 24, { align = 1, color = CREAM })
end

local function draw_screen()
  local level = world.Level
  local elapsed = world.time - level.stage_began
  if level.stage == "ended" then
    curtain(math.max(0.35, 1 - elapsed / FADE_SECONDS))
    local score = ("%d coins in %s"):format(world.Purse.coins, clock())
    card("Home at last!", { score, "Enter: play again" })
    return
  end
  draw_status()
  if world.paused then
    curtain(0.6)
    card("Paused", { "P: go on", "R: back to the last checkpoint" })
  elseif level.stage ~= "playing" then
    curtain(elapsed / FADE_SECONDS - 1)
  elseif elapsed < TITLE_SECONDS then
    local color = faded(GOLD, (TITLE_SECONDS - elapsed) / FADE_SECONDS)
    write(level.title, world.Window.width / 2, 110, { align = 0.5, scale = 2, color = color })
  end
end

---@type System
return {
  phase = "draw",
  aspect = { "Hint", "Position" },
  update = function()
    draw.screen(draw_screen)
  end,
  each = function(e)
    if e.Hint.shown and not world.paused then
      write(e.Hint.text, e.Position.x, e.Position.y, { align = 0.5, color = CREAM, layer = 0 })
    end
  end,
}
