-- Random writes of every kind, with the questions that must be answered right at once.
local model = require("model")

local WORDS = { "", "axe", "bow", "cap" }
local POPULATION = 220

---@type Entity[]
local everyone

---@return Entity
local function anyone()
  for _ = 1, 20 do
    local e = everyone[math.random(#everyone)]
    if e:alive() then
      return e
    end
  end
  return world:spawn("Thing")
end

-- Few are anyone's home, so that each has several workers.
local function any_home()
  local e = everyone[math.random(math.min(#everyone, 8))]
  return e:alive() and e or nil
end

local function destroy(root)
  local doomed, survivors = model.doomed_with(root), {}
  for _, e in ipairs(model.everyone()) do
    if not doomed[e] then
      local friends = {}
      for _, friend in ipairs(e.Worker and e.Worker.friends or {}) do
        friends[#friends + 1] = not doomed[friend] and friend or nil
      end
      survivors[#survivors + 1] = { e, friends, e.Chase ~= nil and not doomed[e.Chase.whom] }
    elseif e ~= root then
      world.Tally.cascaded = world.Tally.cascaded + 1
    end
  end
  root:destroy()
  assert(world:count({ include_disabled = true }) == #survivors, "the wrong number was destroyed")
  for _, expected in ipairs(survivors) do
    local e = expected[1]
    model.expect(e.Worker and e.Worker.friends or {}, expected[2], "friends")
    assert(e:has("Chase") == expected[3], "the wrong entities lost Chase")
  end
end

local function ask(field, value, component, test)
  local found = world:where(field, value)
  model.expect(found, model.matches(component, test), field)
  local flagged = model.matches(component, function(e)
    return e.Flag and test(e)
  end)
  model.expect(world:where(field, value, { "Flag" }), flagged, field .. " with Flag")
  world.Tally.found = world.Tally.found + #found
end

local function toggle(e, component)
  if e:has(component) then
    e:remove(component)
  else
    e:add(component)
  end
end

local function with(component, action)
  return function(e)
    e:add(component)
    action(e[component], e)
  end
end

local ACTIONS = {
  destroy,
  function(e)
    toggle(e, ({ "Flag", "Num", "Tags", "Worker" })[math.random(4)])
  end,
  function(e)
    e.enabled = math.random(3) > 1
  end,
  function(e)
    local parent = math.random(2) == 1 and anyone() or nil
    if not parent or not model.doomed_with(e)[parent] then
      e.parent = parent
    end
  end,
  function(e)
    if #e.children < 3 and world:count({ include_disabled = true }) < 2 * POPULATION then
      -- The copies have their originals' memos, and are new to every system.
      local before = {}
      for _, old in ipairs(model.everyone()) do
        before[old] = true
      end
      e:clone()
      for _, copy in ipairs(model.everyone()) do
        if not before[copy] then
          copy.NumberMemo.known, copy.ListMemo.known, copy.RollMemo.present = false, false, false
          copy.DialMemo.elapsed, copy.DialMemo.duration = 0, 0
        end
      end
    end
  end,
  function(e)
    e:add("Owned", { by = anyone() })
  end,
  function(e)
    e:add("Chase", { whom = anyone() })
  end,
  with("Num", function(num)
    num.x, num.n = math.random(0, 2), math.random(0, 99)
  end),
  with("Num", function(num)
    num.small = math.random(0, 2)
  end),
  with("Tags", function(tags)
    table.insert(tags.names, math.random(#tags.names + 1), WORDS[math.random(#WORDS)])
  end),
  with("Tags", function(tags)
    table.remove(tags.names)
  end),
  with("Worker", function(worker)
    worker.home, worker.age = any_home(), math.random(0, 5)
  end),
  with("Worker", function(worker)
    table.insert(worker.friends, any_home() or anyone())
    table.insert(worker.friends, anyone())
  end),
  function(e)
    local memo = e.DialMemo
    memo.to, memo.elapsed, memo.duration = math.random(100), 0, math.random(12)
    e:tween("Dial.value", memo.to, memo.duration / 60)
  end,
  function()
    local home = any_home()
    ask("Worker.home", home, "Worker", function(e)
      return e.Worker.home == home
    end)
  end,
  function()
    local friend = any_home() or anyone()
    ask("Worker.friends", friend, "Worker", function(e)
      return model.contains(e.Worker.friends, friend)
    end)
  end,
  function()
    local word = WORDS[math.random(#WORDS)]
    ask("Tags.names", word, "Tags", function(e)
      return model.contains(e.Tags.names, word)
    end)
  end,
  function()
    local n = math.random(0, 7)
    ask("Num.n", n, "Num", function(e)
      return e.Num.n == n
    end)
  end,
}

-- Many rows come and go at once, so that pools are compacted.
local function upheaval()
  local component = ({ "Num", "Worker", "Tags" })[math.random(3)]
  for _, e in ipairs(everyone) do
    if e:alive() and math.random(3) == 1 then
      toggle(e, component)
    end
  end
end

return {
  {
    name = "play",
    update = function()
      for _ = world:count({ include_disabled = true }), POPULATION do
        world:spawn(math.random(20) == 1 and "Ball" or "Thing")
      end
      everyone = model.everyone()
      for _ = 1, math.random(0, 30) do
        ACTIONS[math.random(#ACTIONS)](anyone())
      end
      if math.random(12) == 1 then
        upheaval()
      end
    end,
  },
  {
    name = "kernel",
    aspect = { "Num" },
    each = function(e)
      if (e.id + world.tick) % 7 == 0 then
        e.Num.x, e.Num.n = (e.Num.x + 1) % 3, (e.Num.n + 1) % 100
      end
    end,
  },
}
