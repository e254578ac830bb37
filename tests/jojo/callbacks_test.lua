local jojo = require("jojo")
local support = require("support")
local equal, fails, test, log = support.equal, support.fails, support.tests(), support.log()
local a, b, c = support.entities("a", "b", "c")

-- A world of the systems s and t, with a and b on their way in.
local function fixture()
  local hooks = {}
  local s, t = log.system("s", nil, hooks), log.system("t", nil, hooks)
  local world = jojo.World(s, t)
  world:add(a, b)
  log.take()
  return world, hooks, s, t
end

local ENTRY, TURNS = "s+a t+a s+b t+b ", "s s:a s:b t t:a t:b"

local function fail()
  error("on purpose")
end

function test.changes_from_any_callback_wait_for_the_next_update()
  for _, moment in ipairs({ "s+a", "s", "s:a" }) do
    local world, hooks, s, t = fixture()
    hooks[moment] = function()
      world:remove(b)
      world:add(c)
      world:setSystemIndex(t, 1)
      world:removeSystems(s)
    end
    equal(log.update(world), ENTRY .. TURNS)
    equal(log.update(world), "s-b t-b s+c t+c s-a s-c t t:a t:c")
  end
end

function test.deactivation_takes_effect_within_the_update()
  local world, hooks, s, t = fixture()
  hooks["s:a"] = function()
    world:setSystemActive(s, false)
    world:setSystemActive(t, false)
  end
  equal(log.update(world), ENTRY .. "s s:a s:b")
end

function test.a_callback_may_run_a_system_or_another_world()
  local world, hooks, _, t = fixture()
  local other = jojo.World(log.system("u"))
  hooks["s:a"] = function()
    world:updateSystem(t, 1)
    other:update(1)
  end
  equal(log.update(world), ENTRY .. "s s:a t t:a t:b u s:b t t:a t:b")
end

function test.a_callback_may_not_update_its_own_world()
  local world, hooks, s, t = fixture()
  local function nest()
    world:updateSystem(t, 1)
    fails("from one of its own callbacks", world.update, world, 1)
    fails("from one of its own callbacks", coroutine.wrap(world.update), world, 1)
  end
  hooks["s+a"] = nest
  equal(log.update(world), "s+a t t+a s+b t+b " .. TURNS)
  hooks["s"] = nest
  world:updateSystem(s, 1)
  equal(log.take(), "s t t:a t:b s:a s:b")
  equal(log.update(world), TURNS)
end

function test.after_an_error_each_remaining_call_is_made_once()
  for _, moment in ipairs({ "s+a", "t+a", "s+b", "t+b", "s-a", "t-a", "t-b", "s-b" }) do
    local world, hooks, _, t = fixture()
    world:remove(a)
    world:removeSystems(t)
    world:clearEntities()
    hooks[moment] = fail
    fails("on purpose", world.update, world, 1)
    equal(log.update(world), ENTRY .. "s-a t-a t-b s-b s")
  end
end

function test.an_error_in_a_turn_ends_that_update_only()
  local world, hooks, s = fixture()
  local thrown = {}
  hooks["s:a"] = function() error(thrown) end
  equal(select(2, pcall(world.update, world, 1)), thrown)
  equal(log.take(), ENTRY .. "s s:a")
  hooks["s"] = fail
  fails("on purpose", world.updateSystem, world, s, 1)
  equal(log.update(world), "s " .. TURNS)
end

function test.an_error_keeps_its_traceback()
  local world, hooks = fixture()
  hooks["s:a"] = fail
  local _, trace = xpcall(world.update, debug.traceback, world, 1)
  assert(trace:find("support.lua", 1, true), trace)
end

function test.an_error_in_reading_a_key_skips_that_entity()
  local world = jojo.World(log.system("s", jojo.Aspect({}, { "x" })))
  log.take()
  world:add(setmetatable({}, { __index = fail }), a)
  fails("on purpose", world.update, world, 1)
  equal(log.update(world), "s+a s s:a")
  world:addSystems(log.system("t", jojo.Aspect({}, { "y" })))
  fails("on purpose", world.update, world, 1)
  equal(log.update(world), "t+a s s:a t t:a")
end

function test.a_coroutine_that_dies_in_a_callback_leaves_the_world_usable()
  local world, hooks = fixture()
  hooks["s:a"] = fail
  local thread = coroutine.create(world.update)
  equal(coroutine.resume(thread, world, 1), false)
  log.take()
  hooks["s"] = function()
    coroutine.close(thread)
    fails("from one of its own callbacks", world.update, world, 1)
  end
  equal(log.update(world), TURNS)
end

function test.a_callback_may_yield()
  local world, hooks = fixture()
  hooks["s+b"], hooks["s:a"] = coroutine.yield, coroutine.yield
  local thread = coroutine.create(world.update)
  assert(coroutine.resume(thread, world, 1))
  fails("is suspended", world.update, world, 1)
  assert(coroutine.resume(thread))
  equal(log.take(), ENTRY .. "s s:a")
  assert(coroutine.close(thread))
  equal(log.update(world), TURNS)
end
