local WIDTH, HEIGHT, BULLET_SPEED, HIT_RADIUS = 1000, 800, 200, 14

---@param p {x: number, y: number}
---@param range number
---@return Entity?
local function closestCreep(p, range)
  local best, bestD = nil, range * range
  for creep in world:each { "Creep", "Position" } do
    local dx, dy = creep.Position.x - p.x, creep.Position.y - p.y
    local d = dx * dx + dy * dy
    if d < bestD then best, bestD = creep, d end
  end
  return best
end

---@param prefab string
---@param from {x: number, y: number}
---@param angle number
---@param speed number
local function launch(prefab, from, angle, speed)
  world:spawn(prefab, {
    Position = { x = from.x, y = from.y },
    Velocity = { x = math.cos(angle) * speed, y = math.sin(angle) * speed },
  })
end

return {
  { name = "setup",
    start = function()
      for i = 0, world.Game.towers - 1 do
        world:spawn("Tower", { Position = { x = 150 + i % 8 * 100, y = 20 + i // 8 * 40 } })
      end
    end },
  { name = "waves",
    update = function()
      for _ = 1, world.Game.wave do
        world:spawn(math.random() < 0.2 and "Brute" or "Grunt", {
          Position = { x = 0, y = math.random() * HEIGHT },
          Velocity = { x = math.random(80, 160), y = math.random(-10, 10) },
        })
      end
    end },
  { name = "shoot", aspect = { "Turret", "Position" },
    each = function(e, dt)
      local turret, p = e.Turret, e.Position
      turret.cooldown = turret.cooldown - dt
      if turret.cooldown > 0 then return end
      local target = closestCreep(p, turret.range)
      if target then
        local q = target.Position
        launch("Bullet", p, math.atan(q.y - p.y, q.x - p.x), BULLET_SPEED)
        turret.cooldown = turret.reload
      end
    end },
  { name = "hit", phase = "late", aspect = { "Shot", "Position" },
    each = function(e)
      local victim = closestCreep(e.Position, HIT_RADIUS)
      if victim then
        victim.Creep.hp = victim.Creep.hp - e.Shot.damage
        e:destroy()
      end
    end },
  { name = "reap", phase = "late", aspect = { "Creep", "Position" },
    each = function(e)
      local game = world.Game
      if e.Creep.hp <= 0 then
        game.gold = game.gold + e.Creep.bounty
        for i = 1, 12 do launch("Spark", e.Position, i * math.pi / 6, 60) end
        e:destroy()
      elseif e.Position.x > WIDTH then
        game.leaked = game.leaked + 1
        e:destroy()
      end
    end },
  { name = "fade", phase = "late", aspect = { "Fading" },
    each = function(e, dt)
      e.Fading.left = e.Fading.left - dt
      if e.Fading.left <= 0 then e:destroy() end
    end },
  { name = "checksum", phase = "late",
    update = function()
      if world.tick ~= 99 then return end
      local hp = 0
      for e in world:each { "Creep" } do hp = hp + e.Creep.hp end
      print("towers", world.Game.gold, world.Game.leaked, hp, world:count { "Fading" })
    end },
}
