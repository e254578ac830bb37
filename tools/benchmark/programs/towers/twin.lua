math.randomseed(1)
local WIDTH, HEIGHT, BULLET_SPEED, HIT_RADIUS, dt = 1000, 800, 200, 14, 1 / 10
local atan2 = math.atan2 or math.atan -- luacheck: ignore 143
local game = { towers = 160, wave = 10, gold = 0, leaked = 0 }
local towers, creeps, bullets, sparks = {}, {}, {}, {}
for i = 0, game.towers - 1 do
  towers[#towers + 1] = { pos = { x = 150 + i % 8 * 100, y = 20 + math.floor(i / 8) * 40 },
    turret = { range = 220, reload = 0.4, cooldown = 0 } }
end
local function closestCreep(p, range)
  local best, bestD = nil, range * range
  for _, creep in ipairs(creeps) do
    local dx, dy = creep.pos.x - p.x, creep.pos.y - p.y
    local d = dx * dx + dy * dy
    if d < bestD then best, bestD = creep, d end
  end
  return best
end
local function launch(list, from, angle, speed, life)
  local e = { pos = { x = from.x, y = from.y }, fading = { left = life },
    vel = { x = math.cos(angle) * speed, y = math.sin(angle) * speed } }
  list[#list + 1] = e
  return e
end
local function waves()
  for _ = 1, game.wave do
    creeps[#creeps + 1] = {
      creep = math.random() < 0.2 and { hp = 90, bounty = 20 } or { hp = 30, bounty = 5 },
      pos = { x = 0, y = math.random() * HEIGHT },
      vel = { x = math.random(80, 160), y = math.random(-10, 10) },
    }
  end
end
local function shoot(e)
  local turret, p = e.turret, e.pos
  turret.cooldown = turret.cooldown - dt
  if turret.cooldown > 0 then return end
  local target = closestCreep(p, turret.range)
  if target then
    local q = target.pos
    launch(bullets, p, atan2(q.y - p.y, q.x - p.x), BULLET_SPEED, 1.25).shot = { damage = 12 }
    turret.cooldown = turret.reload
  end
end
local function hit(e)
  local victim = closestCreep(e.pos, HIT_RADIUS)
  if victim then
    victim.creep.hp = victim.creep.hp - e.shot.damage
    return true
  end
end
local function reap(e)
  if e.creep.hp <= 0 then
    game.gold = game.gold + e.creep.bounty
    for i = 1, 12 do launch(sparks, e.pos, i * math.pi / 6, 60, 0.45) end
    return true
  elseif e.pos.x > WIDTH then
    game.leaked = game.leaked + 1
    return true
  end
end
local function fade(e)
  e.fading.left = e.fading.left - dt
  return e.fading.left <= 0
end
local function removeIf(list, gone)
  for i = #list, 1, -1 do
    if gone(list[i]) then
      list[i] = list[#list]
      list[#list] = nil
    end
  end
end
for _ = 1, 100 do
  waves()
  for _, e in ipairs(towers) do shoot(e) end
  for _, list in ipairs { creeps, bullets, sparks } do
    for _, e in ipairs(list) do
      e.pos.x, e.pos.y = e.pos.x + e.vel.x * dt, e.pos.y + e.vel.y * dt
    end
  end
  removeIf(bullets, hit)
  removeIf(creeps, reap)
  removeIf(bullets, fade)
  removeIf(sparks, fade)
end
local hp = 0
for _, e in ipairs(creeps) do hp = hp + e.creep.hp end
print("towers", game.gold, game.leaked, hp, #bullets + #sparks)
