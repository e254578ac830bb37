local jojo = require("jojo")
local support = require("support")
local equal, test = support.equal, support.tests()

local function names(object)
  local list = {}
  for name in pairs(object) do
    list[#list + 1] = name
  end
  table.sort(list)
  return table.concat(list, " ")
end

function test.only_the_documented_names_are_public()
  equal(names(jojo), "Aspect System World")
  equal(names(jojo.Aspect), "compose")
  equal(names(getmetatable(jojo.Aspect()).__index), "matches")
  equal(names(getmetatable(jojo.World()).__index), "add addSystems clearEntities clearSystems "
    .. "remove removeSystems setSystemActive setSystemIndex update updateSystem")
  equal(names(jojo.Aspect({})) .. names(jojo.System()) .. names(jojo.World()), "")
  equal(rawget(_G, "jojo"), nil)
end

function test.a_bad_call_is_explained_at_its_own_line_and_changes_nothing()
  local log = support.log()
  local s = log.system("s")
  local scope = { jojo = jojo, s = s, t = log.system("t"), w = jojo.World(s), e = { name = "e" } }
  local gaps = "list of keys expected, got a table with gaps or names"
  for _, case in ipairs({
    { "jojo.Aspect('x')", 1, "list of keys or nil expected, got string" },
    { "jojo.Aspect({}, jojo.Aspect())", 2, "list of keys or nil expected, got aspect" },
    { "jojo.Aspect({ x = true })", 1, gaps },
    { "jojo.Aspect({}, {}, { 'x', nil, 'y' })", 3, gaps },
    { "jojo.Aspect({ 0 / 0 })", 1, "NaN can't be a key" },
    { "jojo.Aspect.compose(jojo.Aspect(), {})", 2, "aspect expected, got table" },
    { "jojo.Aspect():matches(1)", 1, "table expected, got number" },
    { "jojo.System(nil, jojo.Aspect())", 2, "function or nil expected, got aspect" },
    { "jojo.System(nil, nil, { 'x' })", 3, "aspect or nil expected, got table" },
    { "jojo.System(nil, nil, nil, nil, 'x')", 5, "function or nil expected, got string" },
    { "jojo.World(s, e)", 2, "system expected, got table" },
    { "w:add(e, nil)", 2, "table expected, got nil" },
    { "w:remove('e')", 1, "table expected, got string" },
    { "w:addSystems(t, w)", 2, "system expected, got world" },
    { "w:removeSystems(s, nil)", 2, "system expected, got nil" },
    { "w:updateSystem(1)", 1, "system expected, got number" },
    { "w:updateSystem(t, 1)", 1, "the system isn't in this world" },
    { "w:setSystemActive(t, true)", 1, "the system isn't in this world" },
    { "w:setSystemIndex(t, 1)", 1, "the system isn't in this world" },
    { "w:setSystemIndex(s, 0)", 2, "index from 1 to 1 expected, got 0" },
    { "w:setSystemIndex(s, 2)", 2, "index from 1 to 1 expected, got 2" },
    { "w:setSystemIndex(s, 1.5)", 2, "index from 1 to 1 expected, got 1.5" },
    { "w:setSystemIndex(s, '1')", 2, "index from 1 to 1 expected, got string" },
  }) do
    local call, position, why = table.unpack(case)
    local name = call:match("[:.](matches)") or call:match("(%w+)%(")
    equal(select(2, pcall(load(call, "=user", "t", scope))),
      ("user:1: bad argument #%d to '%s' (%s)"):format(position, name, why))
  end
  equal(select(2, pcall(load("w.add(e)", "=user", "t", scope))),
    "user:1: 'add' is a method: call it as world:add(...)")
  equal(log.update(scope.w), "s")
end

function test.the_manuals_example_prints_what_it_says()
  local path = os.getenv("TESSERA_SOURCE") .. "/docs/reference/jojo.md"
  local file <close> = assert(io.open(path))
  local example, expected = file:read("a"):match("```lua\n(.-)```.-```text\n(.-)```")
  local printed = ""
  local function print(line) printed = printed .. line .. "\n" end
  assert(load(example, "=example", "t", { require = require, print = print }))()
  equal(printed, expected)
end
