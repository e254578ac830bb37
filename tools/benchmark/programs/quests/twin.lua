math.randomseed(1)
local guild, heroes, deeds = { heroes = 3000, leaders = "" }, {}, {}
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

---@param line string
local function note(e, line)
  local lines = e.journal.lines
  table.insert(lines, line)
  if #lines > JOURNAL_LINES then table.remove(lines, 1) end
end

local function relabel(e)
  local quest = e.quest
  e.label.text = string.format("%s [%s %d/%d]", e.hero.name, quest.goal, quest.done, quest.needed)
end

local function accept(e)
  local quest, notice = e.quest, pick(NOTICES)
  local verb, count, noun, region = notice:match("(%a+) (%d+) (%a+) in (%a+)")
  quest.goal, quest.region = verb .. ":" .. noun, region
  quest.done, quest.needed = 0, tonumber(count)
  note(e, "Agreed to " .. notice)
  relabel(e)
end

local function adventure(e)
  local hero, quest = e.hero, e.quest
  local region = REGIONS[hero.region]
  if quest.goal == "" then
    accept(e)
  elseif hero.region ~= quest.region and math.random() < 0.5 then
    hero.region = pick(region.exits)
  elseif math.random() < 0.6 then
    local noun = pick(region.finds)
    deeds[#deeds + 1] = { target = e, verb = MONSTERS[noun] and "kill" or "gather", noun = noun }
  end
end

---@param deed {verb: string, noun: string}
local function credit(e, deed)
  local hero, quest = e.hero, e.quest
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
  for _, e in ipairs(heroes) do table.insert(rows, { name = e.hero.name, xp = e.hero.xp }) end
  table.sort(rows, function(a, b)
    if a.xp ~= b.xp then return a.xp > b.xp end
    return a.name < b.name
  end)
  for i = 1, 3 do names[i] = rows[i].name end
  guild.leaders = table.concat(names, ", ")
end

for i = 1, guild.heroes do
  heroes[i] = { hero = { name = newName(), region = "town", xp = 0 }, journal = { lines = {} },
    quest = { goal = "", region = "", done = 0, needed = 0 }, label = { text = "" } }
end
for tick = 0, 99 do
  for _, e in ipairs(heroes) do adventure(e) end
  for _, deed in ipairs(deeds) do credit(deed.target, deed) end
  deeds = {}
  if tick % 30 == 0 then rank() end
end
local xp, letters = 0, 0
for _, e in ipairs(heroes) do
  xp, letters = xp + e.hero.xp, letters + #e.label.text + #table.concat(e.journal.lines)
end
print("quests", xp, letters, guild.leaders)
