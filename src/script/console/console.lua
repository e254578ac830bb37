-- The parts of the console and of tests that are easiest said in Lua: showing values, completing
-- names, and comparing. It is compiled into the library, and runs in the sandbox like any script.

---@class Host What scripts can't find out for themselves.
---@field kind fun(value: any): string "entity", "component", "list", "map", "record" or Lua's type.
---@field names fun(of: string, type_name?: string): string[]
---@field variables fun(): table<string, any> Those of the function that is stopped, if one is.

---@type Host
local host = ...

local WIDTH = 80
local DEEPEST = 6
local CONTAINERS = { table = true, component = true, list = true, map = true, record = true }

---@param key any
---@return boolean
local function is_name(key)
  return type(key) == "string" and key:find("^[%a_][%w_]*$") ~= nil
end

-- Lua prints 14 digits, which would show two different numbers alike.
---@param number number
---@return string
local function show_number(number)
  local text = tostring(number)
  for digits = 15, 17 do
    text = (tonumber(text) or number) == number and text or ("%." .. digits .. "g"):format(number)
  end
  return number ~= number and "nan" or text
end

---@param value any
---@return boolean
local function has_members(value)
  local kind = host.kind(value)
  local metatable = kind == "table" and getmetatable(value)
  if type(metatable) == "table" and rawget(metatable, "__tostring") then
    return false
  end
  return CONTAINERS[kind] == true
end

---@param value any
---@param indent string
---@param open table<any, true> The tables that this one is within.
---@return string
local function show(value, indent, open)
  if type(value) == "string" then
    return (("%q"):format(value):gsub("\\\n", "\\n"))
  elseif type(value) == "number" then
    return show_number(value)
  elseif not has_members(value) then
    return tostring(value)
  elseif open[value] or #indent >= 2 * DEEPEST then
    return "{...}"
  end
  open[value] = true
  local items = {}
  for key, item in pairs(value) do
    local label = is_name(key) and key .. " = " or ("[%s] = "):format(show(key, indent, open))
    items[#items + 1] = (key == #items + 1 and "" or label) .. show(item, indent .. "  ", open)
  end
  open[value] = nil
  local line = "{" .. table.concat(items, ", ") .. "}"
  if #indent + #line <= WIDTH or #items < 2 then
    return line
  end
  return ("{\n%s  %s,\n%s}"):format(indent, table.concat(items, ",\n  " .. indent), indent)
end

---@param e any
---@return string
local function show_entity(e)
  local lines = { tostring(e) .. (e.name and e.prefab and " (" .. e.prefab .. ")" or "") }
  local disabled = e:alive() and e
  while disabled and disabled.enabled do
    disabled = disabled.parent
  end
  if disabled then
    lines[2] = disabled == e and "  disabled" or "  disabled with " .. tostring(disabled)
  end
  for _, name in ipairs(host.names("components")) do
    if e:has(name) then
      lines[#lines + 1] = ("  %s %s"):format(name, show(e[name], "  ", {}))
    end
  end
  if e.parent then
    lines[#lines + 1] = "  parent " .. tostring(e.parent)
  end
  if #e.children > 0 then
    lines[#lines + 1] = "  children " .. show(e.children, "  ", {})
  end
  return table.concat(lines, "\n")
end

local console = {}

-- Prints an expression's values. A lone entity is shown with all that it has.
---@param ... any
function console.print(...)
  local values = table.pack(...)
  for i = 1, values.n do
    local value = values[i]
    if values.n == 1 and host.kind(value) == "entity" then
      values[i] = show_entity(value)
    elseif has_members(value) and host.kind(value) ~= "component" then
      values[i] = show(value, "", {})
    end
  end
  print(table.unpack(values, 1, values.n))
end

-- Follows a chain such as a.b.c, which runs nothing that could change the world.
---@param chain string
---@return any
local function look_up(chain)
  local value = host.variables()
  if value[chain:match("[^.]*")] == nil then
    value = _G
  end
  for name in chain:gmatch("[^.]+") do
    if type(value) == "table" then
      value = rawget(value, name)
    else
      value = value[name]
    end
  end
  return value
end

---@param before string The text up to a dot or a colon.
---@param methods boolean
---@return string[]
local function members_after(before, methods)
  local chain = before:match("[%w_.]*$")
  local _, value = pcall(look_up, chain)
  local kind = chain:find("^[%a_]") and host.kind(value) or "nil"
  if kind == "table" or kind == "component" or kind == "record" or kind == "map" then
    local names = {}
    for key in pairs(value) do
      names[#names + 1] = is_name(key) and key or nil
    end
    return names
  elseif value == world then
    return host.names(methods and "world methods" or "world members")
  end
  -- What a call returns isn't known, but a component's name says what its fields are.
  local fields = host.names("fields", chain:match("[%w_]*$"))
  if kind ~= "entity" and #fields > 0 then
    return fields
  end
  return host.names(methods and "entity methods" or "entity members")
end

local STRING_ARGUMENTS = {
  spawn = "prefabs", prefab = "prefabs", is = "prefabs", find = "entities", emit = "events",
  system = "systems", reorder = "systems",
}

-- Returns, one to a line, the names that could finish the last word of the text.
---@param text string
---@return string
function console.complete(text)
  local before, word = text:match("^(.-)([%w_]*)$")
  local last = before:sub(-1)
  local names
  if last == '"' or last == "'" then
    names = host.names(STRING_ARGUMENTS[before:match("([%w_]+)%s*%(?%s*.$")] or "components")
  elseif (last == "." and before:sub(-2) ~= "..") or last == ":" then
    names = members_after(before:sub(1, -2), last == ":")
  else
    names = members_after("_G", false)
    for name in pairs(host.variables()) do
      names[#names + 1] = name
    end
  end
  table.sort(names)
  local lines = {}
  for _, name in ipairs(names) do
    lines[#lines + 1] = name:sub(1, #word) == word and name .. "\n" or nil
  end
  return table.concat(lines)
end

-- Numbers may differ by the tolerance. A component, a list or a map equals a table that has the
-- same contents.
---@param found any
---@param expected any
---@param tolerance number
---@param depth integer
---@return boolean
local function equal(found, expected, tolerance, depth)
  if found == expected then
    return true
  elseif type(found) == "number" and type(expected) == "number" then
    local both_nan = found ~= found and expected ~= expected
    return both_nan or (tolerance > 0 and math.abs(found - expected) <= tolerance)
  elseif not (has_members(found) and has_members(expected)) or depth > 100 then
    return false
  end
  local unmatched = {}
  for key, item in pairs(expected) do
    unmatched[key] = item
  end
  for key, item in pairs(found) do
    if not equal(item, unmatched[key], tolerance, depth + 1) then
      return false
    end
    unmatched[key] = nil
  end
  return next(unmatched) == nil
end

---@param note any
---@param expected string
---@param found string
local function fail(note, expected, found)
  local heading = note and tostring(note) .. ": " or ""
  error(("%sexpected %s, found %s"):format(heading, expected, found), 3)
end

---@param found any
---@param expected any
---@param note? string
function console.expect_equal(found, expected, note)
  if not equal(found, expected, 0, 0) then
    fail(note, show(expected, "", {}), show(found, "", {}))
  end
end

---@param found any
---@param expected any
---@param tolerance number
---@param note? string
function console.expect_near(found, expected, tolerance, note)
  if type(tolerance) ~= "number" then
    error("expect_near takes what was found, what is expected, and a tolerance", 2)
  elseif not equal(found, expected, tolerance, 0) then
    fail(note, ("%s within %s"):format(show(expected, "", {}), tolerance), show(found, "", {}))
  end
end

---@param action function
---@param part string
function console.expect_error(action, part)
  if type(action) ~= "function" or type(part) ~= "string" then
    error("expect_error takes a function, and a part of the error that it should raise", 2)
  end
  local succeeded, message = pcall(action)
  if succeeded or not tostring(message):find(part, 1, true) then
    local found = succeeded and "no error" or show(tostring(message), "", {})
    fail(nil, "an error with " .. show(part, "", {}), found)
  end
end

return console
