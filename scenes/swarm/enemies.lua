-- What every enemy does each tick. All three systems are kernels: see `tessera explain .`
local vec = require("vec")

-- An enemy this far off its orbit heads for it as much as it circles.
local SLACK = 70

---@type System
local chase = {
  name = "chase",
  aspect = { "Chase", "Position", "Velocity" },
  each = function(e, dt)
    local player = assert(world:find("player"))
    local chase = e.Chase
    chase.orbit = math.max(chase.orbit - chase.closing * dt, 0.0)

    local x, y, distance = vec.towards(e.Position, player.Position)
    local inward = (distance - chase.orbit) / SLACK
    local around = chase.swirl * math.min(chase.orbit / SLACK, 1.0)
    x, y = vec.unit(x * inward - y * around, y * inward + x * around)
    vec.ease(e.Velocity, x * chase.speed, y * chase.speed, chase.agility * dt)
  end,
}

-- The wind across depends only on y, and the wind down only on x, so it stirs without bunching.
---@type System
local fly = {
  name = "fly",
  aspect = { "Chase", "Position", "Velocity" },
  each = function(e, dt)
    local at, wind = e.Position, world.Wind
    at.x = at.x + math.sin(at.y / wind.size + world.time * 0.7) * wind.speed * dt
    at.y = at.y + math.sin(at.x / wind.size - world.time * 0.5) * wind.speed * dt
    at.angle = vec.angle(e.Velocity.x, e.Velocity.y)
  end,
}

---@type System
local bite = {
  name = "bite",
  aspect = { "Bite", "Position" },
  each = function(e)
    local player = assert(world:find("player"))
    local _, _, distance = vec.towards(e.Position, player.Position)
    if distance < e.Bite.reach then
      player:emit("Bitten", { damage = e.Bite.damage })
      e:destroy()
    end
  end,
}

---@type System[]
return { chase, fly, bite }
