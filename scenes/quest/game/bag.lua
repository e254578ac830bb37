-- What the hero carries.
local common = require("common")

local bag = {}

---@param item PrefabName
---@return integer
function bag.count(item)
  return common.hero().Bag.items[item] or 0
end

---@param item PrefabName
function bag.give(item)
  common.hero().Bag.items[item] = bag.count(item) + 1
  common.notify("Found: " .. world:prefab(item).Item.title)
  sound.play("sounds/found.wav")
end

---@param item PrefabName
---@return boolean # Whether there was one.
function bag.take(item)
  local count = bag.count(item)
  common.hero().Bag.items[item] = count > 1 and count - 1 or nil
  return count > 0
end

---The hardest-hitting weapon in the bag.
---@return Component.Weapon?
function bag.weapon()
  local best
  for _, item in ipairs(world:prefabs({ "Weapon" })) do
    local weapon = world:prefab(item).Weapon
    if bag.count(item) > 0 and (not best or weapon.damage > best.damage) then
      best = weapon
    end
  end
  return best
end

---Uses one up, unless it would do nothing.
---@param item PrefabName
function bag.use(item)
  local effect, health = world:prefab(item).Item.effect, common.hero().Health
  if not effect or bag.count(item) == 0 then
    return
  end
  if effect.kind == "Grow" then
    health.most = health.most + effect.hearts
  elseif health.hearts == health.most then
    common.notify("Your hearts are full.")
    return
  end
  health.hearts = math.min(health.hearts + effect.hearts, health.most)
  bag.take(item)
  sound.play("sounds/heal.wav")
end

return bag
