local POSTS = { { x = -40, y = -40 }, { x = 40, y = -40 }, { x = 40, y = 40 }, { x = -40, y = 40 } }
local timers = {}

---@param ... fun(e: table, dt: number): boolean
local function sequence(...)
  local children = { ... }
  return function(e, dt)
    for _, child in ipairs(children) do
      if not child(e, dt) then return false end
    end
    return true
  end
end

---@param ... fun(e: table, dt: number): boolean
local function selector(...)
  local children = { ... }
  return function(e, dt)
    for _, child in ipairs(children) do
      if child(e, dt) then return true end
    end
    return false
  end
end

local function find(list, test)
  for _, item in ipairs(list) do
    if test(item) then return item end
  end
end

local function after(delay, action) table.insert(timers, { left = delay, action = action }) end
local function distance(a, b) return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2) end

---@return boolean arrived
local function approach(p, goal, step)
  local d = distance(p, goal)
  if d <= step then return true end
  p.x, p.y = p.x + (goal.x - p.x) / d * step, p.y + (goal.y - p.y) / d * step
  return false
end

local function sendOut(e)
  local thief, p = e.thief, e.pos
  local home = thief.vault.pos
  thief.jailed, thief.angle = false, thief.angle + 2.4
  p.x, p.y = home.x + 110 * math.cos(thief.angle), home.y + 110 * math.sin(thief.angle)
end

local function chase(sight, speed)
  return function(e, dt)
    local guard, p = e.guard, e.pos
    local thief = find(guard.vault.vault.thieves, function(other)
      return not other.thief.jailed and distance(p, other.pos) < sight
    end)
    if not thief then return false end
    guard.stamina = guard.stamina - dt
    if approach(p, thief.pos, speed * dt) then
      thief.thief.jailed, guard.arrests = true, guard.arrests + 1
      after(1.05, function() sendOut(thief) end)
    end
    return true
  end
end

local function patrol(speed)
  return function(e, dt)
    local guard = e.guard
    local home, post = guard.vault.pos, POSTS[guard.post]
    if approach(e.pos, { x = home.x + post.x, y = home.y + post.y }, speed * dt) then
      guard.post = guard.post % #POSTS + 1
    end
    return true
  end
end

local function tired(e) return e.guard.resting or e.guard.stamina <= 0 end
local function rest(e, dt)
  e.guard.stamina = e.guard.stamina + 2 * dt
  e.guard.resting = e.guard.stamina < 4
  return true
end

local think = selector(sequence(tired, rest), chase(35, 55), patrol(30))
local function sneak(e, dt)
  local vault = e.thief.vault
  if not e.thief.jailed and approach(e.pos, vault.pos, 45 * dt) then
    vault.vault.gold = vault.vault.gold - 10
    sendOut(e)
  end
end

local dt, banks, guards, thieves = 1 / 10, {}, {}, {}
for v = 1, 350 do
  local bank = { pos = { x = v * 300, y = 0 }, vault = { thieves = {}, gold = 1000 } }
  banks[v] = bank
  for i = 1, 4 do
    table.insert(guards, { pos = { x = bank.pos.x, y = bank.pos.y },
      guard = { vault = bank, post = i, stamina = 4, resting = false, arrests = 0 } })
    local thief = { pos = { x = 0, y = 0 }, thief = { vault = bank, angle = v + i * 1.3 } }
    table.insert(thieves, thief)
    table.insert(bank.vault.thieves, thief)
    sendOut(thief)
  end
end
for _ = 1, 100 do
  for _, e in ipairs(guards) do think(e, dt) end
  for _, e in ipairs(thieves) do sneak(e, dt) end
  for i = #timers, 1, -1 do
    timers[i].left = timers[i].left - dt
    if timers[i].left <= 0 then table.remove(timers, i).action() end
  end
end
local arrests, gold = 0, 0
for _, e in ipairs(guards) do arrests = arrests + e.guard.arrests end
for _, e in ipairs(banks) do gold = gold + e.vault.gold end
print("guards", arrests, gold)
