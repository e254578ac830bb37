local jojo = require("jojo")
local support = require("support")
local equal, test, log = support.equal, support.tests(), support.log()
local a, b, c = support.entities("a", "b", "c")

function test.changes_wait_for_the_next_update()
  local s = log.system("s")
  local world = jojo.World(s)
  world:add(a, b)
  world:updateSystem(s, 1)
  equal(log.take(), "s")
  equal(log.update(world), "s+a s+b s s:a s:b")
  world:remove(a, c)
  world:clearEntities()
  world:clearSystems()
  world:updateSystem(s, 1)
  equal(log.take(), "s s:a s:b")
  equal(log.update(world), "s-a s-b")
end

function test.changes_apply_in_the_order_of_their_calls()
  local s, t = log.system("s"), log.system("t")
  local world = jojo.World(s)
  world:add(a)
  world:remove(a)
  world:remove(b)
  world:add(b)
  world:clearEntities()
  world:add(c)
  world:clearSystems()
  world:addSystems(t, s)
  world:removeSystems(t)
  equal(log.update(world), "s+a s-a s+b s-b s+c s-c t+c s+c t-c s s:c")
end

function test.callbacks_get_the_entity_and_dt_and_nothing_else()
  local got = {}
  local function note(...)
    got[#got + 1] = table.pack(...)
  end
  local world = jojo.World(jojo.System(note, note, jojo.Aspect({}), note, note))
  world:add(a)
  world:update(0.5)
  world:clearSystems()
  world:update()
  equal(#got, 4)
  for i, expected in ipairs({ { a }, { 0.5 }, { a, 0.5 }, { a } }) do
    equal(got[i].n, #expected)
    equal(got[i][1], expected[1])
    equal(got[i][2], expected[2])
  end
end

function test.every_part_of_a_system_is_optional()
  local calls = 0
  local function count() calls = calls + 1 end
  local callable = setmetatable({}, { __call = count })
  local world = jojo.World(jojo.System(), jojo.System(nil, nil, jojo.Aspect({})),
    jojo.System(callable, error, nil, error, error))
  world:add(a)
  world:update(1)
  world:remove(a)
  world:update(1)
  equal(calls, 2)
end

function test.an_entity_is_matched_afresh_only_when_added_again()
  local e = { name = "e", x = false }
  local world = jojo.World(log.system("s", jojo.Aspect({ "x" })),
    log.system("t", jojo.Aspect({}, { "x" })))
  world:add(e, e)
  equal(log.update(world), "s+e s s:e t")
  world:add(e)
  equal(log.update(world), "s s:e t")
  e.x = nil
  equal(log.update(world), "s s:e t")
  world:add(e)
  equal(log.update(world), "s-e t+e s t t:e")
end

function test.a_new_system_sees_entities_as_they_are_now_and_disturbs_no_other()
  local e = { name = "e", x = 1 }
  local world = jojo.World(log.system("s", jojo.Aspect({ "x" })))
  world:add(e)
  log.update(world)
  e.x, e.y = nil, 1
  world:addSystems(log.system("t", jojo.Aspect({ "y" }, { "x" })))
  equal(log.update(world), "t+e s s:e t t:e")
end

function test.worlds_share_systems_and_entities_but_no_state()
  local s = log.system("s")
  local one, two = jojo.World(s), jojo.World(s)
  one:add(a, b)
  two:add(b, c)
  one:setSystemActive(s, false)
  equal(log.update(one), "s+a s+b")
  equal(log.update(two), "s+b s+c s s:b s:c")
  one:removeSystems(s)
  equal(log.update(one), "s-a s-b")
  equal(log.update(two), "s s:b s:c")
end

function test.an_inactive_system_keeps_track_and_runs_by_updateSystem()
  local s = log.system("s")
  local world = jojo.World()
  world:addSystems(s)
  world:setSystemActive(s, false)
  world:add(a)
  equal(log.update(world), "s+a")
  world:updateSystem(s, 1)
  equal(log.take(), "s s:a")
  world:setSystemActive(s, true)
  equal(log.update(world), "s s:a")
end

function test.adding_a_system_again_does_nothing_unless_it_was_removed()
  local s, t = log.system("s"), log.system("t")
  local world = jojo.World(s, t, s)
  world:addSystems(s)
  equal(log.update(world), "s t")
  world:setSystemActive(s, false)
  world:removeSystems(s, s)
  world:addSystems(s)
  equal(log.update(world), "t s")
end

function test.setSystemIndex_moves_a_system_among_those_asked_for_so_far()
  local s, t, u = log.system("s"), log.system("t"), log.system("u")
  local world = jojo.World(s, t)
  world:addSystems(u)
  world:setSystemIndex(u, 1)
  equal(log.update(world), "u s t")
  world:setSystemIndex(u, 3.0)
  equal(log.update(world), "s t u")
  world:removeSystems(s)
  world:setSystemIndex(s, 1)
  world:setSystemIndex(t, 2)
  equal(log.update(world), "u t")
end
