-- All that is drawn besides the entities' shapes.

local INK, DIM, PANEL, RED, GREEN = "#f5f5ff", "#8d94b8", "#0a0c18d8", "#ff5470", "#6bf29b"
local TILE = 80
local BANNER_SECONDS = 3
local CONTROLS = "WASD moves.  The mouse or the arrows fire.  P pauses."

local ENEMY = aspect({ "Enemy" })

---@param x number
---@param y number
---@param share number
---@param color string
local function draw_bar(x, y, share, color)
  draw.rect(x, y, 220, 8, "#262b48")
  if share > 0 then
    draw.rect(x, y, 220 * share, 8, color)
  end
end

---@param health Component.Health
local function draw_status(health)
  local width, wave = world.Window.width, world.Wave
  local share = health.hp / health.most
  draw.rect(0, 0, width, 54, PANEL)
  draw.text("HULL " .. health.hp, 20, 10, INK)
  draw_bar(20, 35, share, share > 0.3 and GREEN or RED)
  draw.text(tostring(world.Game.score), width / 2, 9, INK, { size = 30, align = "center" })
  draw.text("WAVE " .. wave.number, width - 240, 10, INK)
  draw.text(world:count(ENEMY) .. " alive", width - 20, 10, DIM, { align = "right" })
  draw_bar(width - 240, 35, (world.time - wave.began_at) / world.Waves.seconds, "#8f6bff")
end

---@param inventory Component.Inventory
local function draw_inventory(inventory)
  local x, y = 20, world.Window.height - 64
  for name, count in pairs(inventory.items) do
    local item = world:prefab(name)
    local color = count > 0 and item.Shape.color or DIM
    draw.rect(x, y, 112, 46, PANEL)
    draw.rect(x, y, 112, 46, color, { outline = 1 })
    draw.text(name, x + 9, y + 5, color)
    draw.text(tostring(count), x + 103, y + 5, INK, { align = "right" })
    draw.text(item.Usable and item.Usable.hint or "upgrade", x + 9, y + 26, DIM, { size = 12 })
    x = x + 120
  end
end

---@param title string
---@param line string
local function draw_banner(title, line)
  local width = world.Window.width
  draw.rect(0, 130, width, 110, PANEL)
  draw.text(title, width / 2, 140, INK, { size = 44, align = "center" })
  draw.text(line, width / 2, 202, DIM, { size = 18, align = "center" })
end

local function draw_news()
  local wave = world.Wave
  if world.Game.over then
    local result = ("%d points, in wave %d."):format(world.Game.score, wave.number)
    draw_banner("OVERRUN", result .. "  R starts again.")
  elseif world.paused then
    draw_banner("PAUSED", "P goes on.  R starts again.")
  elseif world.time < BANNER_SECONDS then
    draw_banner("SWARM", CONTROLS)
  elseif world.time < wave.began_at + BANNER_SECONDS then
    local middle = world.Window.width / 2
    draw.text("WAVE " .. wave.number, middle, 70, INK, { size = 44, align = "center" })
  end
end

---@type System
local floor = {
  name = "floor",
  phase = "draw",
  aspect = { "Camera", "Position" },
  each = function(e)
    local reach = (world.Window.width / e.Camera.zoom // (2 * TILE) + 2) * TILE
    local x, y = e.Position.x // TILE * TILE, e.Position.y // TILE * TILE
    for offset = -reach, reach, TILE do
      draw.rect(x + offset, y - reach, 1, 2 * reach, "#161a30", { layer = -1 })
      draw.rect(x - reach, y + offset, 2 * reach, 1, "#161a30", { layer = -1 })
    end
    draw.circle(0, 0, world.Arena.radius + 20, "#3a4170", { outline = 4, layer = -1 })
  end,
}

---@type System
local rings = {
  name = "rings",
  phase = "draw",
  aspect = { "Blast", "Harm", "Position" },
  each = function(e)
    draw.circle(e.Position.x, e.Position.y, e.Harm.radius, e.Blast.color, { outline = 4 })
  end,
}

---@type System
local hud = {
  name = "hud",
  phase = "draw",
  aspect = { "Health", "Inventory", "Shield" },
  each = function(e)
    draw.screen(function()
      if world.time < e.Shield.down_at then
        draw.rect(0, 0, world.Window.width, world.Window.height, RED .. "70", { outline = 10 })
      end
      draw_status(e.Health)
      draw_inventory(e.Inventory)
      draw_news()
    end)
  end,
}

---@type System[]
return { floor, rings, hud }
