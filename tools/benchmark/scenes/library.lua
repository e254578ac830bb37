-- Calls of Lua's library, for Tessera and for stock Lua alike. A tick is UNITS keys or calls.
local UNITS = 10000

---@alias Work fun(size: integer): fun(): integer

---@type table<string, Work>
local works = {}

---@param i integer
---@return integer
local function scattered(i)
  return i * 7919 % 1000003
end

-- One key in 500 is replaced before each tick.
function works.pairs(size)
  local set, oldest = {}, 1
  for i = 1, size do set[scattered(i)] = i end
  return function()
    for _ = 1, size // 500 do
      set[scattered(oldest)], set[scattered(oldest + size)] = nil, oldest
      oldest = oldest + 1
    end
    local sum = 0
    for _ = 1, UNITS // size do
      for _, value in pairs(set) do sum = sum + value end
    end
    return sum
  end
end

function works.sort(size)
  local items = {}
  for i = 1, size do items[i] = { depth = scattered(i * i) } end
  return function()
    local sum = 0
    for _ = 1, UNITS // size do
      local list = table.move(items, 1, size, 1, {})
      table.sort(list, function(a, b) return a.depth < b.depth end)
      sum = sum + list[size // 2].depth
    end
    return sum
  end
end

-- For Tessera, the benchmark has written the modules.
function works.require(size)
  local names, package = {}, rawget(_G, "package")
  for i = 1, size do
    names[i] = "module" .. i
    if package then package.loaded[names[i]] = i end
  end
  return function()
    local sum = 0
    for i = 1, UNITS do sum = sum + require(names[i % size + 1]) end
    return sum
  end
end

---@param work string
---@param size integer
---@return fun() tick
---@return fun(sums: table) add_up
return function(work, size)
  local tick, total = works[work](size), 0
  return function() total = total + tick() end, function(sums) sums.touched = total end
end
