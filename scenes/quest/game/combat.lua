-- Hits, knocks and deaths, for the hero and his enemies alike.
local common = require("common")

local KNOCK, DRAG = 560, 8

---@param e Entity
local function slay(e)
  local at, loot = e.Position, e.Loot
  common.puff(at.x, at.y)
  sound.play("sounds/puff.wav")
  if e.Boss then
    common.shake(12)
  end
  -- What falls in the water is lost.
  if loot and loot.item and math.random() < loot.chance and not tilemap.solid(at.x, at.y) then
    world:spawn(loot.item, { Position = at })
  end
  e:destroy()
end

---@param e Entity
---@param hit Event.Hit
local function suffer(e, hit)
  local health, walker = e.Health, e.Walker
  if health.safe_for > 0 then
    return
  end
  health.hearts, health.safe_for = math.max(health.hearts - hit.damage, 0), health.recovery
  local x, y = common.unit(e.Position.x - hit.from_x, e.Position.y - hit.from_y)
  walker.push_x, walker.push_y = x * KNOCK / health.weight, y * KNOCK / health.weight
  sound.play(e.Player and "sounds/hurt.wav" or "sounds/hit.wav")
  common.shake(e.Player and 9 or 3)
  if health.hearts == 0 and e.Player then
    common.leave("vale", "home")
  elseif health.hearts == 0 then
    slay(e)
  end
end

---@param e Entity
---@param dt number
local function recover(e, dt)
  local health, walker = e.Health, e.Walker
  health.safe_for = math.max(health.safe_for - dt, 0)
  e.Sprite.alpha = health.safe_for * 12 % 2 > 1 and 0.35 or 1
  local x, y, speed = common.unit(walker.push_x, walker.push_y)
  if speed > 0 then
    common.slide(e, walker.push_x * dt, walker.push_y * dt)
    speed = speed > 20 and speed * (1 - DRAG * dt) or 0
    walker.push_x, walker.push_y = x * speed, y * speed
  end
end

---@type System[]
return {
  { name = "wounds", aspect = { "Health", "Walker" }, on = { Hit = suffer }, each = recover },
  {
    name = "expire",
    aspect = {},
    on = {
      Expired = function(e)
        e:destroy()
      end,
    },
  },
}
