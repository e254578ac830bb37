local RECRUITS = { "Fighter", "Fighter", "Fighter", "Archer", "Archer", "Medic" }

---@param squad Entity
local function recruit(squad)
  local soldier = world:spawn(RECRUITS[math.random(#RECRUITS)],
    { Soldier = { squad = squad, speed = math.random() } })
  table.insert(squad.Squad.members, soldier)
end

---@param members Entity[]
---@return Entity
local function weakest(members)
  local worst, worstShare = members[1], math.huge
  for _, member in ipairs(members) do
    local share = member.Health.hp / member.Health.max
    if share < worstShare then worst, worstShare = member, share end
  end
  return worst
end

---@param e Entity A squad.
local function fight(e)
  local squad = e.Squad
  local foes = squad.foe.Squad.members
  local order = {}
  for i, member in ipairs(squad.members) do order[i] = member end
  table.sort(order, function(a, b) return a.Soldier.speed > b.Soldier.speed end)
  for _, member in ipairs(order) do
    local soldier = member.Soldier
    if soldier.role == "medic" then
      weakest(squad.members):emit("Heal", { amount = soldier.power })
    elseif math.random(100) <= 40 + squad.morale // 2 then
      local target = soldier.role == "archer" and weakest(foes) or foes[math.random(#foes)]
      target:emit("Damage", { amount = soldier.power + math.random(0, 4), by = e })
    end
  end
end

return {
  { name = "setup",
    start = function()
      for _ = 1, world.War.fronts do
        local red = world:spawn { Squad = {} }
        red.Squad.foe = world:spawn { Squad = { foe = red } }
      end
    end },
  { name = "reinforce", aspect = { "Squad" },
    each = function(e)
      while #e.Squad.members < world.War.squadSize do recruit(e) end
    end },
  { name = "fight", aspect = { "Squad" }, each = fight },
  { name = "wounds", aspect = { "Soldier", "Health" },
    on = {
      Damage = function(e, damage)
        local health = e.Health
        if health.hp <= 0 then return end
        health.hp = health.hp - math.max(1, damage.amount - e.Soldier.armor)
        if health.hp <= 0 then e:emit("Killed", { by = damage.by }) end
      end,
      Heal = function(e, heal)
        local health = e.Health
        if health.hp > 0 then health.hp = math.min(health.max, health.hp + heal.amount) end
      end,
    } },
  { name = "deaths", aspect = { "Soldier" },
    on = {
      Killed = function(e, killed)
        local losers, winners = e.Soldier.squad.Squad, killed.by.Squad
        for i, member in ipairs(losers.members) do
          if member == e then
            table.remove(losers.members, i)
            break
          end
        end
        losers.morale = math.max(0, losers.morale - 3)
        winners.morale, winners.kills = math.min(100, winners.morale + 3), winners.kills + 1
        e:destroy()
      end,
    } },
  { name = "checksum", phase = "late",
    update = function()
      if world.tick ~= 99 then return end
      local kills, hp = 0, 0
      for e in world:each { "Squad" } do kills = kills + e.Squad.kills end
      for e in world:each { "Health" } do hp = hp + e.Health.hp end
      print("battle", kills, hp)
    end },
}
