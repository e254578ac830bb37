local SYLLABLES = { "al", "bor", "cyn", "dra", "el", "fen", "gor", "hal", "is", "jor" }
local REGIONS = {
  town = { exits = { "forest", "hills" }, finds = { "rat", "letter" } },
  forest = { exits = { "town", "swamp" }, finds = { "wolf", "herb", "spider" } },
  hills = { exits = { "town", "swamp" }, finds = { "bandit", "ore", "wolf" } },
  swamp = { exits = { "forest", "hills" }, finds = { "spider", "herb", "troll" } },
}
local MONSTERS = { rat = 1, wolf = 4, spider = 3, bandit = 6, troll = 12 }
local NOTICES = {
  "kill 3 rat in town", "kill 4 wolf in forest", "gather 5 herb in swamp", "gather 3 ore in hills",
  "kill 2 troll in swamp", "gather 2 letter in town", "kill 3 bandit in hills",
}
local JOURNAL_LINES = 6

---@generic T
---@param list T[]
---@return T
local function pick(list) return list[math.random(#list)] end

---@return string
local function newName()
  local name = pick(SYLLABLES) .. pick(SYLLABLES) .. pick(SYLLABLES)
  return name:sub(1, 1):upper() .. name:sub(2)
end

---@param e Entity
---@param line string
local function note(e, line)
  local lines = e.Journal.lines
  table.insert(lines, line)
  if #lines > JOURNAL_LINES then table.remove(lines, 1) end
end

---@param e Entity
local function relabel(e)
  local quest = e.Quest
  e.Label.text = string.format("%s [%s %d/%d]", e.Hero.name, quest.goal, quest.done, quest.needed)
end

---@param e Entity
local function accept(e)
  local quest, notice = e.Quest, pick(NOTICES)
  local verb, count, noun, region = notice:match("(%a+) (%d+) (%a+) in (%a+)")
  quest.goal, quest.region = verb .. ":" .. noun, region
  quest.done, quest.needed = 0, tonumber(count)
  note(e, "Agreed to " .. notice)
  relabel(e)
end

---@param e Entity
local function adventure(e)
  local hero, quest = e.Hero, e.Quest
  local region = REGIONS[hero.region]
  if quest.goal == "" then
    accept(e)
  elseif hero.region ~= quest.region and math.random() < 0.5 then
    hero.region = pick(region.exits)
  elseif math.random() < 0.6 then
    local noun = pick(region.finds)
    e:emit("Deed", { verb = MONSTERS[noun] and "kill" or "gather", noun = noun })
  end
end

---@param e Entity
---@param deed {verb: string, noun: string}
local function credit(e, deed)
  local hero, quest = e.Hero, e.Quest
  hero.xp = hero.xp + (MONSTERS[deed.noun] or 0)
  if quest.goal ~= deed.verb .. ":" .. deed.noun then return end
  quest.done = quest.done + 1
  relabel(e)
  if quest.done == quest.needed then
    note(e, hero.name .. " finished in the " .. hero.region .. " with " .. hero.xp .. " xp")
    hero.xp, quest.goal = hero.xp + 10 * quest.needed, ""
  end
end

local function rank()
  local rows, names = {}, {}
  for e in world:each { "Hero" } do table.insert(rows, { name = e.Hero.name, xp = e.Hero.xp }) end
  table.sort(rows, function(a, b)
    if a.xp ~= b.xp then return a.xp > b.xp end
    return a.name < b.name
  end)
  for i = 1, 3 do names[i] = rows[i].name end
  world.Guild.leaders = table.concat(names, ", ")
end

return {
  { name = "setup",
    start = function()
      for _ = 1, world.Guild.heroes do
        world:spawn("Adventurer", { Hero = { name = newName() } })
      end
    end },
  { name = "adventure", aspect = { "Hero", "Quest" }, each = adventure },
  { name = "credit", aspect = { "Hero", "Quest" }, on = { Deed = credit } },
  { name = "rank", every = 0.5, update = rank },
  { name = "checksum", phase = "late",
    update = function()
      if world.tick ~= 99 then return end
      local xp, letters = 0, 0
      for e in world:each { "Hero" } do
        xp, letters = xp + e.Hero.xp, letters + #e.Label.text + #table.concat(e.Journal.lines)
      end
      print("quests", xp, letters, world.Guild.leaders)
    end },
}
