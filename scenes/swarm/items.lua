-- Loot drops, is picked up, and is used.
local vec = require("vec")

local REACH = 22
local FLYING_SPEED = 420

---@param loot Component.LootTable
---@return string? item
local function roll(loot)
  if not next(loot.weights) or math.random() >= loot.chance then
    return nil
  end
  local total = 0
  for _, weight in pairs(loot.weights) do
    total = total + weight
  end
  local ticket = math.random(total)
  for item, weight in pairs(loot.weights) do
    ticket = ticket - weight
    if ticket <= 0 then
      return item
    end
  end
end

---@type System
local drop = {
  name = "drop",
  on = {
    Killed = function(_, killed)
      local loot = world:prefab(killed.kind).Loot
      local item = loot and roll(world:prefab(loot.table).LootTable)
      if item then
        world:spawn(item, { Position = { x = killed.x, y = killed.y } })
      end
    end,
  },
}

---@type System
local collect = {
  name = "collect",
  aspect = { "Item", "Position", "Velocity" },
  each = function(e)
    local player = assert(world:find("player"))
    local x, y, distance = vec.towards(e.Position, player.Position)
    local speed = distance < e.Item.pull and FLYING_SPEED or 0
    e.Velocity.x, e.Velocity.y = x * speed, y * speed
    if distance < REACH then
      local items = player.Inventory.items
      items[e.prefab] = math.min((items[e.prefab] or 0) + 1, e.Item.most)
      world.Game.score = world.Game.score + e.Item.points
      sound.play(world.Sounds.pickup, { volume = 0.7 })
      e:destroy()
    end
  end,
}

---@type System
local use = {
  name = "use",
  aspect = { "Inventory", "Health", "Position" },
  each = function(e)
    for item, count in pairs(e.Inventory.items) do
      local usable = world:prefab(item).Usable
      if usable and count > 0 and input.pressed(usable.action) then
        e.Inventory.items[item] = count - 1
        e.Health.hp = math.min(e.Health.hp + usable.heals, e.Health.most)
        sound.play(usable.sound)
        if usable.spawns then
          world:spawn(usable.spawns, { Position = e.Position })
        end
      end
    end
  end,
}

---@type System[]
return { drop, collect, use }
