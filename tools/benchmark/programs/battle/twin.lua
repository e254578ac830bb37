math.randomseed(1)
local FIGHTER = { role = "fighter", power = 8, armor = 3, hp = 80 }
local ARCHER = { role = "archer", power = 11, armor = 1, hp = 50 }
local MEDIC = { role = "medic", power = 6, armor = 2, hp = 60 }
local RECRUITS = { FIGHTER, FIGHTER, FIGHTER, ARCHER, ARCHER, MEDIC }
local war, squads, queue, on = { fronts = 80, squadSize = 10 }, {}, {}, {}
for _ = 1, war.fronts do
  local red = { squad = { members = {}, kills = 0, morale = 50 } }
  red.squad.foe = { squad = { members = {}, foe = red, kills = 0, morale = 50 } }
  table.insert(squads, red)
  table.insert(squads, red.squad.foe)
end
local function emit(event) queue[#queue + 1] = event end
local function dispatch()
  while #queue > 0 do
    local due = queue
    queue = {}
    for _, event in ipairs(due) do on[event.type](event.target, event) end
  end
end
local function recruit(squad)
  local kind = RECRUITS[math.random(#RECRUITS)]
  table.insert(squad.squad.members, {
    soldier = { role = kind.role, power = kind.power, armor = kind.armor, squad = squad,
      speed = math.random() },
    health = { hp = kind.hp, max = kind.hp },
  })
end
local function weakest(members)
  local worst, worstShare = members[1], math.huge
  for _, member in ipairs(members) do
    local share = member.health.hp / member.health.max
    if share < worstShare then worst, worstShare = member, share end
  end
  return worst
end
local function fight(e)
  local squad = e.squad
  local foes = squad.foe.squad.members
  local order = {}
  for i, member in ipairs(squad.members) do order[i] = member end
  table.sort(order, function(a, b) return a.soldier.speed > b.soldier.speed end)
  for _, member in ipairs(order) do
    local soldier = member.soldier
    if soldier.role == "medic" then
      emit { type = "Heal", target = weakest(squad.members), amount = soldier.power }
    elseif math.random(100) <= 40 + math.floor(squad.morale / 2) then
      local target = soldier.role == "archer" and weakest(foes) or foes[math.random(#foes)]
      emit { type = "Damage", target = target, amount = soldier.power + math.random(0, 4), by = e }
    end
  end
end
function on.Damage(e, damage)
  local health = e.health
  if health.hp <= 0 then return end
  health.hp = health.hp - math.max(1, damage.amount - e.soldier.armor)
  if health.hp <= 0 then emit { type = "Killed", target = e, by = damage.by } end
end
function on.Heal(e, heal)
  local health = e.health
  if health.hp > 0 then health.hp = math.min(health.max, health.hp + heal.amount) end
end
function on.Killed(e, killed)
  local losers, winners = e.soldier.squad.squad, killed.by.squad
  for i, member in ipairs(losers.members) do
    if member == e then
      table.remove(losers.members, i)
      break
    end
  end
  losers.morale = math.max(0, losers.morale - 3)
  winners.morale, winners.kills = math.min(100, winners.morale + 3), winners.kills + 1
end
for _ = 1, 100 do
  for _, e in ipairs(squads) do
    while #e.squad.members < war.squadSize do recruit(e) end
  end
  for _, e in ipairs(squads) do fight(e) end
  dispatch()
end
local kills, hp = 0, 0
for _, e in ipairs(squads) do
  kills = kills + e.squad.kills
  for _, member in ipairs(e.squad.members) do hp = hp + member.health.hp end
end
print("battle", kills, hp)
