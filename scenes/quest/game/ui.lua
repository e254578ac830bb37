-- Panels, icons, and text from a sheet of letters, which looks the same on every system.
local ui = {}

ui.INK, ui.CREAM, ui.GOLD, ui.GREY, ui.RED = "#1c1230", "#fff3dc", "#ffcd38", "#8f8cb4", "#ff5c6c"
ui.LETTER, ui.LINE = 18, 33

---@class Lettering
---@field color? string
---@field alpha? number
---@field scale? number
---@field align? number The share of the text that is left of `x`: 0.5 centres it.

---@param text string
---@param x number
---@param y number
---@param style? Lettering
function ui.write(text, x, y, style)
  style = style or {}
  local advance = ui.LETTER * (style.scale or 1)
  local left = x - #text * advance * (style.align or 0)
  for place = 1, #text do
    local code = text:byte(place)
    draw.image("images/letters.png", left + (place - 1) * advance, y, {
      frame = (code >= 32 and code < 127 and code or ("?"):byte()) - 32,
      frame_width = 21,
      frame_height = 33,
      scale = style.scale,
      color = style.color or ui.CREAM,
      alpha = style.alpha,
    })
  end
end

---Breaks text into lines at spaces, and cuts a word that is too long for one.
---@param text string
---@param columns integer
---@return string[]
function ui.wrap(text, columns)
  local lines = {}
  while #text > columns do
    local line = text:sub(1, columns + 1):match("^(.*%S) ") or text:sub(1, columns)
    table.insert(lines, line)
    text = text:sub(#line + 1):gsub("^ ", "")
  end
  table.insert(lines, text)
  return lines
end

---@param x number
---@param y number
---@param width number
---@param height number
---@param alpha? number
function ui.panel(x, y, width, height, alpha)
  draw.rect(x + 3, y, width - 6, height, ui.INK .. "d0", { alpha = alpha })
  draw.rect(x, y + 3, width, height - 6, ui.INK .. "a0", { alpha = alpha })
  draw.rect(x + 6, y + 6, width - 12, height - 12, "#ecc9a4", { outline = 3, alpha = alpha })
end

---@param item PrefabName
---@param x number
---@param y number
---@param color? string
function ui.icon(item, x, y, color)
  local sprite = world:prefab(item).Sprite
  draw.image(sprite.image, x, y, {
    frame = sprite.frame,
    frame_width = sprite.frame_width,
    frame_height = sprite.frame_height,
    color = color,
  })
end

return ui
