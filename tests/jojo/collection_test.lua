-- The sanitizer build also shows that nothing in C is leaked, or used after it is freed.
local jojo = require("jojo")
local support = require("support")
local equal, test = support.equal, support.tests()

local watched = setmetatable({}, { __mode = "k" })

local function watch(object)
  watched[object] = true
  return object
end

local function survivors()
  collectgarbage()
  collectgarbage()
  local count = 0
  for _ in pairs(watched) do
    count = count + 1
  end
  return count
end

function test.a_dropped_world_goes_though_its_callbacks_and_entities_name_it()
  local lasting = jojo.System(nil, nil, jojo.Aspect({}))
  local function play()
    local world, key = watch(jojo.World(lasting)), watch({})
    local function spawn() world:add(watch({ [key] = world })) end
    world:addSystems(jojo.System(watch(spawn), spawn, jojo.Aspect({ key })))
    world:update(1)
    world:update(1)
    equal(survivors(), 6)
  end
  play()
  equal(survivors(), 0)
end

function test.a_living_world_lets_go_of_what_was_removed()
  for _, clearing in ipairs({ false, true }) do
    local world = jojo.World(jojo.System(nil, nil, jojo.Aspect({})))
    local function play()
      local key = watch({})
      local entity = watch({ [key] = true })
      local system = watch(jojo.System(watch(function() return key end), nil, jojo.Aspect({ key })))
      world:add(entity)
      world:addSystems(system)
      world:update(1)
      if clearing then
        world:clearEntities()
        world:clearSystems()
      else
        world:remove(entity)
        world:removeSystems(system)
      end
    end
    play()
    assert(survivors() > 0)
    world:update(1)
    equal(survivors(), 0)
  end
end

function test.a_world_does_not_grow_as_entities_and_systems_come_and_go()
  local world = jojo.World()
  local function kilobytes_after_churn()
    for _ = 1, 1000 do
      local key = {}
      local entity, system = { [key] = true }, jojo.System(nil, nil, jojo.Aspect({ key }))
      world:add(entity)
      world:addSystems(system)
      world:update(1)
      world:remove(entity)
      world:removeSystems(system)
      survivors()
    end
    return collectgarbage("count")
  end
  local before = kilobytes_after_churn()
  assert(kilobytes_after_churn() < before + 4)
end

function test.a_finalizer_that_runs_after_the_worlds_gets_an_error()
  local message
  local function play()
    local owner = setmetatable({}, {
      __gc = function(self)
        self.world:add({})
        message = select(2, pcall(self.world.update, self.world, 1))
      end,
    })
    owner.world = jojo.World()
  end
  play()
  survivors()
  assert(message:find("this world has been collected"), message)
end
