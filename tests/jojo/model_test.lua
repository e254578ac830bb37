-- Random calls go to a world and to a naive model of one, which must make the same callbacks.
local jojo = require("jojo")
local equal = require("support").equal

local random = math.random
local KEYS = { "a", "b", 1, true, false, {}, print }

local function pick(list)
  return list[random(#list)]
end

local function find(list, item)
  for i, other in ipairs(list) do
    if other == item then
      return i
    end
  end
end

local function random_keys()
  local keys = {}
  for i = 1, random(0, 2) do
    keys[i] = pick(KEYS)
  end
  return random(3) > 1 and keys or nil
end

local function count_present(entity, keys)
  local count = 0
  for _, key in ipairs(keys or {}) do
    count = count + (entity[key] ~= nil and 1 or 0)
  end
  return count
end

local function random_aspect()
  if random(4) == 1 then
    local a, in_a = random_aspect()
    local b, in_b = random_aspect()
    return jojo.Aspect.compose(a, b), function(e) return in_a(e) and in_b(e) end
  end
  local all, none, any = random_keys(), random_keys(), random_keys()
  return jojo.Aspect(all, none, any), function(e)
    return (all or none or any) ~= nil and count_present(e, all) == #(all or {})
      and count_present(e, none) == 0 and (#(any or {}) == 0 or count_present(e, any) > 0)
  end
end

local function new_model(log)
  local model, present, order = {}, {}, {}

  local function set_member(system, entity, member)
    if member ~= (system.members[entity] or false) then
      system.members[entity] = member or nil
      log[#log + 1] = system.name .. (member and "+" or "-") .. entity.name
    end
  end

  local function set_present(entity, is_present)
    present[entity] = is_present or nil
    for _, system in ipairs(order) do
      set_member(system, entity, is_present and system.matches(entity))
    end
  end

  function model.add(entity) set_present(entity, true) end
  function model.remove(entity) set_present(entity, false) end

  function model.clearEntities()
    for entity in pairs(present) do
      model.remove(entity)
    end
  end

  function model.addSystems(system)
    if not find(order, system) then
      order[#order + 1] = system
      for entity in pairs(present) do
        set_member(system, entity, system.matches(entity))
      end
    end
  end

  function model.removeSystems(system)
    table.remove(order, find(order, system) or #order + 1)
    for entity in pairs(system.members) do
      set_member(system, entity, false)
    end
  end

  function model.clearSystems()
    while order[1] do
      model.removeSystems(order[1])
    end
  end

  function model.setSystemIndex(system, index)
    table.insert(order, index, table.remove(order, find(order, system)))
  end

  return model, order
end

local function sorted(log)
  table.sort(log)
  local text = table.concat(log, " ")
  table.move({}, 1, #log, 1, log)
  return text
end

local visits = 0

local function play(seed)
  math.randomseed(seed)
  local actual, expected, turns, entities, systems, waiting = {}, {}, {}, {}, {}, {}
  local world, model, order = jojo.World(), new_model(expected)
  for i = 1, 150 do
    entities[i] = { name = i }
  end
  for i = 1, 8 do
    local function noter(mark, may_fail)
      return function(e)
        actual[#actual + 1] = i .. mark .. e.name
        assert(not may_fail or random(20) > 1, "on purpose")
      end
    end
    local aspect, matches = random_aspect()
    local real = jojo.System(function() turns[#turns + 1] = i end, noter(":"), aspect,
      noter("+", true), noter("-", true))
    systems[i] = { name = i, real = real, aspect = aspect, matches = matches, members = {} }
  end

  local function call(name, subject, ...)
    world[name](world, subject and subject.real or subject, ...)
    waiting[#waiting + 1] = { name, subject, ... }
  end

  for _ = 1, 30 do
    if order[1] then
      call("setSystemIndex", pick(order), random(#order))
    end
    for _ = 1, random(0, 80) do
      local roll, entity, system = random(400), pick(entities), pick(systems)
      entity[pick(KEYS)] = ({ false, 0 })[random(3)]
      equal(system.aspect:matches(entity), system.matches(entity))
      if roll <= 2 then
        call(roll == 1 and "clearEntities" or "clearSystems")
      elseif roll <= 30 then
        call(roll <= 10 and "removeSystems" or "addSystems", system)
      elseif roll <= 350 then
        call(roll <= 100 and "remove" or "add", entity)
      end
    end
    repeat
      local finished, message = pcall(world.update, world, 1)
      assert(finished or message:find("on purpose"), message)
    until finished

    for _, change in ipairs(waiting) do
      model[change[1]](change[2], change[3])
    end
    equal(#turns, #order)
    for i, system in ipairs(order) do
      equal(turns[i], system.name)
      for entity in pairs(system.members) do
        expected[#expected + 1] = system.name .. ":" .. entity.name
        visits = visits + 1
      end
    end
    equal(sorted(actual), sorted(expected))
    waiting, turns = {}, {}
  end
end

for seed = 1, 20 do
  print("seed " .. seed)
  play(seed)
end
assert(visits > 10000, "too few entities matched for this to prove much")
