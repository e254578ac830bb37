local SPELLS = {
  { stat = "attack", add = 5, left = 2 },
  { stat = "armor", mul = 1.5, left = 3 },
  { stat = "speed", mul = 1.2, left = 1.5 },
  { stat = "attack", mul = 0.8, left = 2.5 },
}
local dt, heroes, weapons = 1 / 10, {}, {}
for i = 1, 2500 do
  local e = { base = { attack = 10 + i % 9, armor = 5, speed = 1 },
    stats = { attack = 0, armor = 0, speed = 0 },
    health = { hp = 100, max = 100, regen = 2 }, buffs = { active = {} },
    caster = { cooldown = i % 7 / 10, casts = i } }
  heroes[i] = e
  weapons[#weapons + 1] = { parent = e, weapon = { scale = 1.5, dealt = 0 } }
  weapons[#weapons + 1] = { parent = e, weapon = { scale = 0.6, dealt = 0 } }
end
local function cast(e)
  local c = e.caster
  c.cooldown = c.cooldown - dt
  if c.cooldown <= 0 then
    c.cooldown, c.casts = 0.65, c.casts + 1
    local s = SPELLS[c.casts % #SPELLS + 1]
    table.insert(e.buffs.active,
      { stat = s.stat, add = s.add or 0, mul = s.mul or 1, left = s.left })
    if c.casts % 5 == 0 then e.poisoned = { left = 2.5, dps = 12 } end
  end
end
local function expire(e)
  local active = e.buffs.active
  for i = #active, 1, -1 do
    local buff = active[i]
    buff.left = buff.left - dt
    if buff.left <= 0 then table.remove(active, i) end
  end
end
local function stats(e)
  local s, base = e.stats, e.base
  s.attack, s.armor, s.speed = base.attack, base.armor, base.speed
  for _, buff in ipairs(e.buffs.active) do s[buff.stat] = (s[buff.stat] + buff.add) * buff.mul end
  if e.enraged then s.attack = s.attack * 2 end
end
local function poison(e)
  local p = e.poisoned
  if not p then return end
  e.health.hp = math.max(1, e.health.hp - p.dps * dt * 10 / (5 + e.stats.armor))
  p.left = p.left - dt
  if p.left <= 0 then e.poisoned = nil end
end
local function regen(e)
  local h = e.health
  h.hp = math.min(h.max, h.hp + h.regen * dt)
  e.enraged = h.hp < h.max * 0.7 or nil
end
local function swing(e)
  local owner = e.parent.stats
  e.weapon.dealt = e.weapon.dealt + owner.attack * owner.speed * e.weapon.scale * dt
end
for _ = 1, 100 do
  for _, system in ipairs { cast, expire, stats, poison, regen } do
    for _, e in ipairs(heroes) do system(e) end
  end
  for _, e in ipairs(weapons) do swing(e) end
end
local sum, enraged = 0, 0
for _, e in ipairs(weapons) do sum = sum + e.weapon.dealt end
for _, e in ipairs(heroes) do if e.enraged then enraged = enraged + 1 end end
print(string.format("buffs %.2f %d", sum, enraged))
