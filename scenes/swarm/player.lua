-- The player's ship moves, shoots and gets bitten.
local vec = require("vec")

---Turns the ship to the keys or the stick that fire, or else to the mouse.
---@param at Component.Position
---@return boolean firing
local function aim(at)
  local x, y = input.axis("fire_left", "fire_right"), input.axis("fire_up", "fire_down")
  if x ~= 0 or y ~= 0 then
    at.angle = vec.angle(x, y)
    return true
  end
  local mouse_x, mouse_y = input.mouse()
  at.angle = vec.angle(mouse_x - at.x, mouse_y - at.y)
  return input.down("fire")
end

---The gun's numbers, with the upgrades in the inventory.
---@param e Entity
---@return number rate, integer shots, integer hits
local function firepower(e)
  local rate, shots, hits = e.Gun.rate, e.Gun.shots, world:prefab(e.Gun.bullet).Harm.hits
  for item, count in pairs(e.Inventory.items) do
    local upgrade = world:prefab(item).Upgrade
    if upgrade then
      rate = rate + upgrade.rate * count
      shots = shots + upgrade.shots * count
      hits = hits + upgrade.hits * count
    end
  end
  return rate, shots, hits
end

---@type System
local pilot = {
  name = "pilot",
  aspect = { "Pilot", "Velocity" },
  each = function(e, dt)
    local x, y, push = vec.unit(input.axis("left", "right"), input.axis("up", "down"))
    local speed = e.Pilot.speed * math.min(push, 1.0)
    vec.ease(e.Velocity, x * speed, y * speed, e.Pilot.agility * dt)
  end,
}

---@type System
local fence = {
  name = "fence",
  phase = "late",
  aspect = { "Pilot", "Position" },
  each = function(e)
    local x, y, distance = vec.unit(e.Position.x, e.Position.y)
    if distance > world.Arena.radius then
      e.Position.x, e.Position.y = x * world.Arena.radius, y * world.Arena.radius
    end
  end,
}

---@type System
local shoot = {
  name = "shoot",
  aspect = { "Gun", "Inventory", "Position" },
  each = function(e, dt)
    local gun, at = e.Gun, e.Position
    if not aim(at) or world.time < gun.ready_at then
      return
    end
    local rate, shots, hits = firepower(e)
    gun.ready_at = math.max(gun.ready_at, world.time - dt) + 1 / rate
    sound.play(world.Sounds.shot, { volume = 0.15 })
    for shot = 1, shots do
      local angle = at.angle + gun.fan * (shot - shots / 2 - math.random())
      local x, y = vec.polar(angle, gun.speed)
      world:spawn(gun.bullet, {
        Position = { x = at.x, y = at.y, angle = angle },
        Velocity = { x = x, y = y },
        Harm = { hits = hits },
      })
    end
  end,
}

---@type System
local suffer = {
  name = "suffer",
  aspect = { "Health", "Shield", "Position" },
  on = {
    Bitten = function(e, bite)
      if world.time >= e.Shield.down_at then
        e.Health.hp = math.max(e.Health.hp - bite.damage, 0)
        e.Shield.down_at = world.time + e.Shield.seconds
        sound.play(world.Sounds.bite)
        world:spawn(e.Shield.spawns, { Position = e.Position })
      end
    end,
  },
}

---@type System[]
return { pilot, fence, shoot, suffer }
