-- What no component shows: the grid, ropes, blasts and the help.

local HELP = "drag: grab     right click: blast     space: drop     F3: colliders     F5: restart"

local function backdrop()
  local width, height = world.Window.width, world.Window.height
  for at = 0, width, 40 do
    draw.rect(at, 0, 1, height, "#ffffff08", { layer = -9 })
    draw.rect(0, at, width, 1, "#ffffff08", { layer = -9 })
  end
  draw.screen(function()
    draw.text(HELP, width / 2, height - 29, "#c5cee0", { size = 15, align = "center" })
  end)
end

local function leash()
  local held = world.Hand.held
  if held then
    local x, y = input.mouse()
    draw.line(held.Position.x, held.Position.y, x, y, "#ffffffa0", { width = 2 })
    draw.circle(x, y, 4)
  end
end

---@param e Entity
local function rope(e)
  local other = e.Joint.other
  if other and e.Joint.type == "distance" then
    local from, to = e.Position, other.Position
    draw.line(from.x, from.y, to.x, to.y, "#6c7a96", { width = 3, layer = -1 })
  end
end

---@param e Entity
local function ring(e)
  local age = e.Blast.age
  local color = string.format("#ffd166%02x", math.floor(160 * (1 - age)))
  draw.circle(e.Position.x, e.Position.y, world.Hand.reach * math.sqrt(age), color)
end

return {
  { name = "backdrop", phase = "draw", update = backdrop },
  { name = "leash", phase = "draw", update = leash },
  { name = "ropes", phase = "draw", aspect = { "Joint", "Position" }, each = rope },
  { name = "rings", phase = "draw", aspect = { "Blast", "Position" }, each = ring },
}
