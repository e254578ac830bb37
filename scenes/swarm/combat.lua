-- Bullets and blasts hurt enemies.

local ENEMY = aspect({ "Enemy" })

local TICKS_A_POP = 4
local last_pop = -1

-- A blast kills thousands at once, and one pop does for them all.
local function pop()
  local now = world.tick // TICKS_A_POP
  if now ~= last_pop then
    last_pop = now
    sound.play(world.Sounds.pop, { volume = 0.3 })
  end
end

---@param enemy Entity
---@param damage integer
local function hurt(enemy, damage)
  enemy.Health.hp = enemy.Health.hp - damage
  if enemy.Health.hp <= 0 then
    local x, y = enemy.Position.x, enemy.Position.y
    world.Game.score = world.Game.score + enemy.Enemy.points
    world:emit("Killed", { x = x, y = y, kind = enemy.prefab })
    world:spawn("Spark", {
      Position = { x = x, y = y },
      Velocity = { x = math.random(-90, 90), y = math.random(-90, 90) },
    })
    pop()
    enemy:destroy()
  end
end

---@type System
local widen = {
  name = "widen",
  aspect = { "Blast", "Harm" },
  each = function(e, dt)
    e.Harm.radius = e.Harm.radius + e.Blast.speed * dt
  end,
}

---@type System
local strike = {
  name = "strike",
  aspect = { "Harm", "Position" },
  each = function(e)
    local harm = e.Harm
    for _, enemy in ipairs(world:near(e.Position.x, e.Position.y, harm.radius, ENEMY)) do
      hurt(enemy, harm.damage)
      harm.hits = harm.hits - 1
      if harm.hits <= 0 then
        e:destroy()
        return
      end
    end
  end,
}

---@type System[]
return { widen, strike }
