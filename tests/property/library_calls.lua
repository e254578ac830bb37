-- Seeded calls of the library, for library_test.c. Returns a function that gives a line for each.
local ROUNDS = 1000

local state
local function random(n)
  state = state * 6364136223846793005 + 1442695040888963407
  return (state >> 33) % n + 1
end

local function one_of(list)
  return list[random(#list)]
end

local NUMBERS = {
  0, -0.0, 0.5, -0.5, 1.5, 2.5, 0.125, 1.005, -1e-9, 3.0, 1e15, 2 ^ 53, 2 ^ 63, -2 ^ 63, 1e300,
  math.huge, -math.huge, math.maxinteger, math.mininteger, (1 << 53) + 1,
}
local STRINGS = { "", "#", "2", "x", "a\0b", "\255z", "hello", "@AZ[`az{", "l",
  "lo", "l.", "007", "12 ",
  "999999999999999999", "9999999999999999999", ("s"):rep(40), ("long "):rep(10), ("x"):rep(700) }
local PIECES = {
  "%d", "%d", "%s", "%s", "%.0f", "%.1f", "%.2f", "%.9f", "%02d", "%05d", "%%", " ", "a\0",
  "%-5d", "%12d", "%-3s", "%05s", "%8.2f", "%-7.1f", "%08.3f", "%f", "%i", "%0-3d", "%100d",
  "%5s", "%.2d", "%00d", "%x", "%.10f",
}
local CLASS = { __index = function(_, key) return key == 2 and 7 or nil end }
local HIDDEN = { __metatable = "hidden" }

local function small() return random(9) - 2 end
local function text() return one_of(STRINGS) end

local function number()
  local kind = random(4)
  if kind == 1 then return one_of(NUMBERS) end
  if kind == 2 then return random(2000) - 1000 end
  return (random(2000000) - 1000000) / one_of { 1, 7, 8, 200, 1000 }
end

local function scalar()
  local kind = random(12)
  if kind == 1 then return nil end
  if kind == 2 then return random(2) == 1 end
  if kind <= 5 then return text() end
  return kind <= 8 and small() or number()
end

local function list()
  local items = {}
  for i = 1, random(12) - 1 do items[i] = random(4) == 1 and text() or small() end
  if random(6) == 1 then items[random(12)] = scalar() end
  if random(10) == 1 then setmetatable(items, random(2) == 1 and CLASS or HIDDEN) end
  return items
end

local function pattern()
  local pieces = ""
  for _ = 1, random(3) do pieces = pieces .. one_of(PIECES) end
  return random(30) == 1 and pieces .. "%" or pieces
end

-- Which border `#` finds after each store shows whether the table has grown as Lua's would.
local function fill(first, step)
  local t, borders = {}, {}
  for i = 1, 40 do
    local key = random(5) == 1 and random(40) or first + i * step // 3
    t[i % 7 == 0 and key + 0.0 or key] = random(6) > 1 and i or nil
    borders[i] = #t
  end
  return table.concat(borders, " ")
end

-- Each call stands alone and takes a fixed number of results, so that it gets its direct path.
local CALLS = {
  { function(t, v) table.insert(t, v) end, list, scalar },
  { function(t, i, v) table.insert(t, i, v) end, list, small, scalar },
  { function(t) return (table.remove(t)) end, list },
  { function(t, i) return (table.remove(t, i)) end, list, small },
  { function(t) local a, b, c, _, _, _, _, h, i = table.unpack(t) return a, b, c, h, i end, list },
  { function(t) return table.concat(t) end, list },
  { function(t, s) return table.concat(t, s) end, list, text },
  { function(i, a, b) local x, y, z = select(i, a, b) return x, y, z end, small, scalar, text },
  { function(s, a) local x, y = select(s, a, a) return x, y end, text, scalar },
  { function(t, k) return (rawget(t, k)) end, list, scalar },
  { function(a, b) return (rawequal(a, b)) end, scalar, scalar },
  { function(a, b) return (rawequal(a, b)) end, text, text },
  { function(t) return (rawlen(t)) end, list },
  { function(t) local found = getmetatable(t) return found == CLASS or type(found) end, list },
  { function(v) return (tonumber(v)) end, scalar },
  { function(v) return (tostring(v)) end, scalar },
  { function(a, b) return (math.fmod(a, b)) end, number, small },
  { function(a, b) return (math.fmod(a, b)) end, number, number },
  { function(x) local a, b = math.modf(x) return a, b end, number },
  { function(x) return (math.tointeger(x)) end, number },
  { function(x) return (math.type(x)) end, scalar },
  { function(s) return (string.len(s)) end, text },
  { function(s) return string.byte(s) end, text },
  { function(s, i) return string.byte(s, i) end, text, small },
  { function(s, i) return (string.sub(s, i, i)) end, text, small },
  { function(s, i, j) return (string.sub(s, i, j)) end, text, small, small },
  { function(s, i) return (string.sub(s, i)) end, text, small },
  { function(s, i, j) return (string.sub(s, -i, -j)) end, text, small, small },
  { function(s, i) return string.byte(s, -i) end, text, small },
  { function(s) return s:upper(), s:lower() end, text },
  { function(s, n) return (string.rep(s, n)) end, text, small, exact = true },
  { function(a, b) return string.char(a, b) end, small, number },
  { function(s, p) local i, j = string.find(s, p) return i, j end, text, text },
  { function(s, p, at) local i, j = string.find(s, p, at, true) return i, j end,
    text, text, small },
  { function(s, p, at) local i, j = string.find(s, p, -at) return i, j end, text, text, small },
  { function(s) return (tonumber(s)) end, text },
  { function(a, b) local t = table.pack(a, b) return t, t.n end, scalar, scalar },
  { function(t, i) local a, b, c = table.unpack(t, i, 4) return a, b, c end,
    list, small, exact = true },
  { function(t, i) local a, b, c = table.unpack(t, i) return a, b, c end,
    list, small, exact = true },
  { function(s, a) return string.format(s, a, a, a) end, pattern, text },
  { function(a, b) return a .. b, tostring(a) end, number, number },
  { function(t) return select("#", table.unpack(t)), table.unpack(t) end, list },
  { function(i, a) return { select(i, a, 2, a) }, select(i, a, 2) end, small, scalar },
  { function(t, k, v) return rawset(t, k, v) end, list, scalar, scalar },
  { function(t, i, j, u) return table.move(t, i, j, 2, u) end,
    list, small, small, list, exact = true },
  { function(t) return table.move(t, 1, rawlen(t), 1, {}) end, list },
  { function(t) return getmetatable(setmetatable(t, CLASS)) == CLASS end, list },
  { function(x) return math.deg(x), math.rad(x) end, number },
  { function(a, b) return a == b, a .. "" == a end, text, text },
  { fill, small, small, exact = true },
  { function(s, a, b, c) return string.format(s, a, b, c) end, pattern, number, number, scalar },
  { function(s, a) return string.format(s, a) end, pattern, number },
  { function(x) return string.format("%.0f %.1f %.2f %.3f", x, x, x, x) end, number },
  { function(a, b, c) return a .. b .. c end, text, small, scalar },
}

local function show(value)
  if type(value) == "table" then
    local shown = "#" .. ("%q"):format(rawlen(value))
    for i = 1, 14 do shown = shown .. "," .. show(rawget(value, i)) end
    return "{" .. shown .. "}"
  end
  return ("%q"):format(type(value) == "string" and value:gsub(("x"):rep(100), "X") or value)
end

-- Now and then an argument is of any type, unless a huge number would make the call huge too.
local function argument(call, at)
  local make = call[at]
  return (make and (call.exact or random(12) > 1) and make or scalar)()
end

return function()
  local lines = {}
  state = 1
  for i, call in ipairs(CALLS) do
    for _ = 1, ROUNDS do
      local a, b, c, d = argument(call, 2), argument(call, 3), argument(call, 4), argument(call, 5)
      local results = table.pack(pcall(call[1], a, b, c, d))
      local line = i .. ": " .. show(a) .. " " .. show(b) .. " " .. show(c) .. " " .. show(d)
      line = line .. " ->"
      for at = 1, results.n do line = line .. " " .. show(results[at]) end
      lines[#lines + 1] = line
    end
  end
  return table.concat(lines, "\n")
end
