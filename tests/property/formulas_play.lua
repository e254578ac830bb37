-- For the console of a scene from support/random_formulas.c, in which `names` is set.
-- luacheck: read globals names step, globals list populate play mark check_marks

local state = 0

local function roll(choices)
  state = state * 6364136223846793005 + 1442695040888963407
  return (state >> 33) % choices
end

local function any_name(letter, choices) return names[letter .. roll(choices)] end

local function everyone()
  local all = {}
  for e in world:each({ include_disabled = true }) do
    all[#all + 1] = e
  end
  return all
end

local function show_items(view)
  local items = {}
  for key, item in pairs(view or {}) do
    local is_view = type(item) == "userdata" or type(item) == "table"
    local text = is_view and show_items(item) or tostring(item)
    items[#items + 1] = key .. "=" .. text
  end
  table.sort(items)
  return "{" .. table.concat(items, " ") .. "}"
end

local labels = {} -- By id, for what `populate` made.

local function path_of(e)
  local name = labels[e.id] or e.name or e.prefab or "?"
  return e.parent and path_of(e.parent) .. "/" .. name or name
end

local function show_entity(e, by_id)
  local a, b = e[names.Ca], e.B
  local words = { by_id and e.id or "", path_of(e), e.prefab or "-", tostring(e.enabled) }
  words[#words + 1] = show_items(e.params)
  if a then
    local link = a.link and (by_id and a.link.id or path_of(a.link))
    words[#words + 1] = ("A %d %.17g %s %s %s"):format(a[names.fn], a.x, a.mode, a.text, link)
  end
  if b then
    local views = { b.list, b.stock, b.modes, b.effect or {}, b.pair }
    for i, view in ipairs(views) do
      views[i] = show_items(view)
    end
    words[#words + 1] = ("B %s %s"):format(table.concat(views), b.makes)
  end
  words[#words + 1] = e.D and "D " .. e.D.n
  words[#words + 1] = e.Position and ("at %g %g"):format(e.Position.x, e.Position.y)
  return table.concat(words, " ")
end

-- All values, under names that renames don't change.
function list(by_id)
  local r = world.R
  local lines = { "R " .. r.n .. show_items(r.effect) .. show_items(r.stock) }
  for _, e in ipairs(everyone()) do
    lines[#lines + 1] = show_entity(e, by_id)
  end
  for i, line in ipairs(lines) do
    lines[i] = line:gsub("_%d+", "")
  end
  table.sort(lines)
  print(table.concat(lines, "\n"))
end

-- Makes what the files alone decide. With draws, a spawned entity would depend on its id.
function populate(draws)
  labels = {}
  local first = world:find(names.e0)
  first:add("D")
  labels[first:clone().id] = "clone"
  for i = 0, draws and -1 or 3 do
    local with = { [names.p0] = i, [names.pm] = i > 1 and names.m1 or nil }
    with[names.pe] = i % 2 == 0 and { kind = names.K0, mode = names.m2 } or nil
    with[names.pp] = i > 0 and names.P2 or nil
    local e = world:spawn(names["P" .. i], { with = with })
    labels[e.id] = "spawned" .. i
    e:add("D")
  end
  if not draws then
    labels[world:spawn({ B = {}, D = {} }).id] = "bare"
  end
end

local function is_within(e, ancestor)
  return e ~= nil and (e == ancestor or is_within(e.parent, ancestor))
end

-- A formula may fail, and then nothing is made.
local function try(action, ...)
  local before = #everyone()
  local done, why = pcall(action, ...)
  assert(done or why:find("by zero"), why)
  assert(done or #everyone() == before, "a call that failed has left entities")
end

local function spawn(parent)
  local prefabs = world:prefabs({}) -- P4 comes and goes.
  local with = {}
  with[names.p0] = roll(2) == 0 and roll(5) or nil
  with[names.p1] = roll(3) == 0 and roll(5) or nil
  with[names.pm] = roll(2) == 0 and any_name("m", 3) or nil
  with[names.pe] = roll(3) == 0 and { kind = any_name("K", 2), a = roll(4) } or nil
  with[names.pp] = roll(3) == 0 and any_name("P", 4) or nil
  local values = { with = with, parent = roll(4) == 0 and parent or nil }
  values[names.Ca] = roll(4) == 0 and { [names.fn] = roll(4) } or nil
  try(world.spawn, world, prefabs[1 + roll(#prefabs)], values)
end

local function write_a(a, other)
  local field, value = table.unpack(({
    { names.fn, roll(4) },
    { "x", roll(4) / 4 },
    { "mode", any_name("m", 3) },
    { "text", "t" .. roll(4) },
    { "link", other },
  })[1 + roll(5)])
  a[field] = value
end

local WRITES_OF_B = {
  function(b) b.list[#b.list + 1] = roll(4) end,
  function(b) b.stock[any_name("P", 4)] = roll(4) end,
  function(b) b.modes[any_name("m", 3)] = roll(4) end,
  function(b) b.effect = roll(3) > 0 and { kind = any_name("K", 2), a = roll(4) } or nil end,
  function(b) (b.effect or b.pair).a = roll(4) end,
  function(b) b.pair.b = roll(4) end,
  function(b) b.makes = any_name("P", 4) end,
}

local function act(e, other, is_crowded)
  local component = ({ names.Ca, "B", "D" })[1 + roll(3)]
  local kind = roll(20)
  if kind == 0 then
    e:destroy()
  elseif kind < 3 and not is_crowded then
    spawn(e)
  elseif kind == 3 and not is_crowded then
    e:clone()
  elseif kind == 4 then
    e.parent = not is_within(other, e) and other or nil
  elseif kind == 5 then
    e.enabled = not e.enabled
  elseif kind == 6 then
    e:remove(component)
  elseif kind == 7 and not is_crowded then
    try(world.spawn, world, { [component] = {} })
  elseif kind < 10 then
    try(e.add, e, component, component == "D" and roll(2) == 0 and { n = roll(4) } or nil)
  elseif kind < 15 and e[names.Ca] then
    write_a(e[names.Ca], other)
  elseif e.B then
    WRITES_OF_B[1 + roll(#WRITES_OF_B)](e.B)
  end
end

function play(seed)
  state = seed
  for _ = 1, 12 do
    local all = everyone()
    if #all == 0 then
      spawn()
    else
      act(all[1 + roll(#all)], all[1 + roll(#all)], #all > 50)
    end
  end
  if roll(4) == 0 then
    world.R.effect = { kind = any_name("K", 2) }
    world.R.stock[any_name("P", 4)] = any_name("m", 3)
  end
  step()
end

local MARK = 1000003 -- No formula gives it.
local marked = {}

function mark()
  marked = {}
  for _, e in ipairs(everyone()) do
    if e[names.Ca] and roll(2) == 0 then
      e[names.Ca][names.fn] = MARK
      marked[#marked + 1] = e
    end
  end
end

function check_marks()
  for _, e in ipairs(marked) do
    assert(not e:alive() or e[names.Ca][names.fn] == MARK, "an edit has overruled play")
  end
end
