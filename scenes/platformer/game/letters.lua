-- Writes with the sheet of capitals, which looks the same on every system.
local WIDTH, HEIGHT, ADVANCE = 21, 27, 18

---@class Lettering
---@field color? string
---@field scale? number
---@field align? number The share of the text that is left of `x`: 0.5 centres it.
---@field layer? integer

---@param text string
---@param x number
---@param y number
---@param style Lettering
return function(text, x, y, style)
  local scale = style.scale or 1
  local left = x - #text * ADVANCE * scale * (style.align or 0)
  for place = 1, #text do
    local frame = text:upper():byte(place) - 32
    if frame > 0 and frame < 64 then
      draw.image("images/letters.png", left + (place - 1) * ADVANCE * scale, y, {
        frame = frame,
        frame_width = WIDTH,
        frame_height = HEIGHT,
        scale = scale,
        color = style.color,
        layer = style.layer,
      })
    end
  end
end
