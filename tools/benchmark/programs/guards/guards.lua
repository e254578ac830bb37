local POSTS = { { x = -40, y = -40 }, { x = 40, y = -40 }, { x = 40, y = 40 }, { x = -40, y = 40 } }
local timers = {}

---@param ... fun(e: Entity, dt: number): boolean
local function sequence(...)
  local children = { ... }
  return function(e, dt)
    for _, child in ipairs(children) do
      if not child(e, dt) then return false end
    end
    return true
  end
end

---@param ... fun(e: Entity, dt: number): boolean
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
  local thief, p = e.Thief, e.Position
  local home = thief.vault.Position
  thief.jailed, thief.angle = false, thief.angle + 2.4
  p.x, p.y = home.x + 110 * math.cos(thief.angle), home.y + 110 * math.sin(thief.angle)
end

local function chase(sight, speed)
  return function(e, dt)
    local guard, p = e.Guard, e.Position
    local thief = find(guard.vault.Vault.thieves, function(other)
      return not other.Thief.jailed and distance(p, other.Position) < sight
    end)
    if not thief then return false end
    guard.stamina = guard.stamina - dt
    if approach(p, thief.Position, speed * dt) then
      thief.Thief.jailed, guard.arrests = true, guard.arrests + 1
      after(1.05, function() sendOut(thief) end)
    end
    return true
  end
end

local function patrol(speed)
  return function(e, dt)
    local guard = e.Guard
    local home, post = guard.vault.Position, POSTS[guard.post]
    if approach(e.Position, { x = home.x + post.x, y = home.y + post.y }, speed * dt) then
      guard.post = guard.post % #POSTS + 1
    end
    return true
  end
end

local function tired(e) return e.Guard.resting or e.Guard.stamina <= 0 end
local function rest(e, dt)
  e.Guard.stamina = e.Guard.stamina + 2 * dt
  e.Guard.resting = e.Guard.stamina < 4
  return true
end

return {
  { name = "setup",
    start = function()
      for v = 1, world.City.vaults do
        local bank = world:spawn("Bank", { Position = { x = v * 300 } })
        for i = 1, 4 do
          world:spawn("Watchman", { Position = bank.Position, Guard = { vault = bank, post = i } })
          local thief = world:spawn("Burglar", { Thief = { vault = bank, angle = v + i * 1.3 } })
          table.insert(bank.Vault.thieves, thief)
          sendOut(thief)
        end
      end
    end },
  { name = "think", aspect = { "Guard", "Position" },
    each = selector(sequence(tired, rest), chase(35, 55), patrol(30)) },
  { name = "sneak", aspect = { "Thief", "Position" },
    each = function(e, dt)
      local vault = e.Thief.vault
      if not e.Thief.jailed and approach(e.Position, vault.Position, 45 * dt) then
        vault.Vault.gold = vault.Vault.gold - 10
        sendOut(e)
      end
    end },
  { name = "timers",
    update = function(dt)
      for i = #timers, 1, -1 do
        timers[i].left = timers[i].left - dt
        if timers[i].left <= 0 then table.remove(timers, i).action() end
      end
    end },
  { name = "checksum", phase = "late",
    update = function()
      if world.tick ~= 99 then return end
      local arrests, gold = 0, 0
      for e in world:each { "Guard" } do arrests = arrests + e.Guard.arrests end
      for e in world:each { "Vault" } do gold = gold + e.Vault.gold end
      print("guards", arrests, gold)
    end },
}
