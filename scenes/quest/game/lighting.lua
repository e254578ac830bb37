-- Dusk, the dark around the hero, and the glow of fires.
local GLOOM_LAYER, GLOW_LAYER, FAR, BANDS, FIREFLIES = 2, 3, 1400, 6, 70

local function darken()
  local eye, hero = assert(world:find("camera")).Position, world:find("hero")
  draw.rect(eye.x - FAR, eye.y - FAR, 2 * FAR, 2 * FAR, world.Screen.gloom, { layer = GLOOM_LAYER })
  local shadows = constants.areas[constants.area].shadows
  if hero and shadows > 0 then
    for band = 1, BANDS do
      local inner = 150 + 42 * band
      local outer = band < BANDS and inner + 42 or FAR
      local alpha = shadows * band / BANDS
      local options = { outline = outer - inner, alpha = alpha, layer = GLOOM_LAYER }
      draw.circle(hero.Position.x, hero.Position.y, outer, "#140c28", options)
    end
  end
end

local function draw_fireflies()
  local map = assert(world:find("level")).Tilemap
  local width, height = map.width * map.tile_width, map.height * map.tile_height
  for fly = 1, FIREFLIES do
    local phase = world.time * (0.4 + fly % 5 / 12) + fly
    local x = fly * 0.7549 % 1 * width + 45 * math.sin(phase)
    local y = fly * 0.5698 % 1 * height + 30 * math.cos(1.3 * phase)
    local alpha = math.max(math.sin(2 * phase), 0)
    draw.circle(x, y, 9, "#fff29a30", { alpha = alpha, layer = GLOW_LAYER })
    draw.rect(x - 2, y - 2, 4, 4, "#fff29a", { alpha = alpha, layer = GLOW_LAYER })
  end
end

---@type System
return {
  phase = "draw",
  aspect = { "Light", "Position" },
  update = function()
    darken()
    draw_fireflies()
  end,
  each = function(e)
    local at, light = e.Position, e.Light
    local radius = light.radius * (1 + 0.04 * math.sin(world.time * 7 + e.id))
    for ring = 1, 4 do
      draw.circle(at.x, at.y, radius * ring / 4, light.color, { alpha = 0.06, layer = GLOW_LAYER })
    end
  end,
}
