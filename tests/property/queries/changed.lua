-- Two systems with `changed`, each between one that says whom it should visit and one that checks.
local model = require("model")

---@type Entity[]
local everyone

local function forget_unmatched(component, memo)
  for _, e in ipairs(model.everyone()) do
    if not (e:has(component) and model.is_shown(e)) then
      e[memo].known = false
    end
  end
end

local function meddle(e)
  for _ = 1, 4 do
    local other = everyone[math.random(#everyone)]
    if other.Num and other ~= e then
      other.Num.x = math.random(0, 2)
      other.enabled = other.enabled and math.random(32) > 1
    end
  end
end

local function foresee_numbers()
  everyone = model.everyone()
  forget_unmatched("Num", "NumberMemo")
  for _, e in ipairs(everyone) do
    e.NumberMemo.due, e.NumberMemo.visited = false, false
  end
  for _, e in ipairs(model.matches("Num")) do
    local memo = e.NumberMemo
    memo.due = not memo.known
      or memo.x ~= e.Num.x
      or memo.small ~= e.Num.small
      or memo.flag ~= e:has("Flag")
      or memo.y ~= e.Position.y
  end
end

-- A kernel, with a lane that bails now and then.
local function visit_numbers(e)
  local num, memo = e.Num, e.NumberMemo
  if (e.id + world.tick) % 29 == 0 then
    meddle(e)
  end
  if num.n % 3 == 0 then
    num.small = (num.small + 1) % 3
  end
  memo.known, memo.visited = true, true
  memo.x, memo.small, memo.flag, memo.y = num.x, num.small, e:has("Flag"), e.Position.y
end

local function check_numbers()
  local tally = world.Tally
  for _, e in ipairs(everyone) do
    local memo = e.NumberMemo
    assert(memo.due or not memo.visited, "visited with no change")
    assert(memo.visited or not memo.due or not model.is_shown(e), "changed and not visited")
    tally.visits = tally.visits + (memo.visited and 1 or 0)
    tally.passed_over = tally.passed_over + (e.Num and not memo.due and 1 or 0)
  end
  forget_unmatched("Num", "NumberMemo")
end

---@param e Entity
---@return string
local function describe(e)
  local parts = { e.Worker.home and e.Worker.home.id or "none" }
  for _, friend in ipairs(e.Worker.friends) do
    parts[#parts + 1] = friend.id
  end
  if e.Tags then
    parts[#parts + 1] = #e.Tags.names .. ":" .. table.concat(e.Tags.names, ",")
  end
  return table.concat(parts, " ")
end

local expected, visited

local function foresee_lists()
  forget_unmatched("Worker", "ListMemo")
  visited = {}
  expected = model.matches("Worker", function(e)
    return not e.ListMemo.known or e.ListMemo.text ~= describe(e)
  end)
  table.sort(expected, function(a, b)
    return a.Worker.age > b.Worker.age
  end)
end

local function visit_lists(e)
  visited[#visited + 1] = e
  local friend = e.Worker.friends[1]
  if friend and friend.Tags and math.random(4) == 1 then
    friend.Tags.names = { "bow" }
  end
  e.ListMemo.known, e.ListMemo.text = true, describe(e)
end

return {
  {
    name = "numbers",
    aspect = { "Num", "NumberMemo", "Position" },
    changed = { "Num.x", "Num.small", "Flag", "Position.y" },
    update = foresee_numbers,
    each = visit_numbers,
  },
  { name = "check_numbers", update = check_numbers },
  {
    name = "lists",
    aspect = { "Worker" },
    changed = { "Worker.home", "Worker.friends", "Tags" },
    order_by = "-Worker.age",
    when = function()
      return world.tick % 5 < 3
    end,
    update = foresee_lists,
    each = visit_lists,
  },
  {
    name = "check_lists",
    when = function()
      return world.tick % 5 < 3
    end,
    update = function()
      model.expect(visited, expected, "changed, in order")
    end,
  },
}
