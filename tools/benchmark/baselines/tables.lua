-- Stock Lua: a table an entity, and a function call an entity.
local particle = require("baselines.particle")
local start = require("scenes.start")
local tally = require("scenes.tally")

local new, move, fly = particle.new, particle.move, particle.fly

---@param work string
---@param count integer
---@return fun(dt: number) tick, fun(sums: Sums) add_up
return function(work, count)
  local entities, touched = {}, 0
  for i = 1, work == "spawn" and 0 or count do
    entities[i] = new(start.particle(i - 1, count, work == "expiry"))
  end

  local matches = entities
  if work == "fragmented" then
    matches = {}
    for place, i in ipairs(start.shuffled(count)) do
      if place <= count / 2 then
        matches[place] = entities[i + 1]
      else
        entities[i + 1].Velocity = nil
      end
    end
  end

  local function loop(each)
    return function(dt)
      local list = matches
      for i = 1, #list do
        each(list[i], dt)
      end
    end
  end

  local ticks = { move = loop(move), fragmented = loop(move), particles = loop(fly) }

  function ticks.expiry(dt)
    local list = entities
    for _ = 1, count / start.LIFETIME_TICKS do
      list[#list + 1] = new(start.particle(count + touched, count, true))
      touched = touched + 1
    end
    for i = #list, 1, -1 do
      if fly(list[i], dt) then
        list[i] = list[#list]
        list[#list] = nil
      end
    end
  end

  function ticks.spawn()
    for i = 1, count do
      entities[i] = new(0.0, 0.0, 0.0, 0.0, 100.5)
    end
    touched = touched + #entities
    for i = count, 1, -1 do
      entities[i] = nil
    end
  end

  function ticks.toggle()
    for i = 1, count do
      entities[i].Burning = { heat = 1.0 }
    end
    touched = touched + #entities
    for i = 1, count do
      entities[i].Burning = nil
    end
  end

  return ticks[work], function(sums)
    sums.touched = touched
    for _, e in ipairs(entities) do
      tally.add_entity(sums, e)
    end
  end
end
