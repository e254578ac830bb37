-- The interface of the jojo module. It is Lua because a callback costs far less when Lua calls it
-- than when C does, and may yield. Which tables match is decided by src/ecs, through matcher.c.

---@alias Matcher userdata
---@alias Test userdata

---@class Native
---@field MAX_STEPS integer
---@field new_matcher fun(): Matcher
---@field create fun(matcher: Matcher): integer
---@field destroy fun(matcher: Matcher, slot: integer)
---@field settle fun(matcher: Matcher) Lets destroyed slots be taken again.
---@field read_keys fun(matcher: Matcher, slot: integer, entity: table, keys: any[])
---@field passes fun(matcher: Matcher, slot: integer, test: Test): boolean After read_keys.
---@field read_and_test fun(m: Matcher, slot: integer, entity: table, keys: any[], t: Test): boolean
---@field test_of_lists fun(all: integer[], none: integer[], any: integer[]): Test
---@field test_of_nothing fun(): Test
---@field test_of_both fun(a: Test, b: Test): Test
local native = ...

local error, ipairs, next, setmetatable, type = error, ipairs, next, setmetatable, type
local pack, running, select = table.pack, coroutine.running, select

-- Objects and arguments ---------------------------------------------------------------------------

-- What a program holds is an empty table, free for its own fields. The state behind it is here.
local aspects = setmetatable({}, { __mode = "k" }) ---@type table<table, AspectState>
local systems = setmetatable({}, { __mode = "k" }) ---@type table<table, SystemState>
local worlds = setmetatable({}, { __mode = "k" }) ---@type table<table, WorldState>

local Aspect, World = {}, {}
local ASPECT = { __name = "jojo.Aspect", __index = Aspect }
local SYSTEM = { __name = "jojo.System" }
local WORLD = { __name = "jojo.World", __index = World }

---@return table
local function new_object(metatable, states, state)
  local object = setmetatable({}, metatable)
  states[object] = state
  return object
end

---@return string
local function expected(what, value)
  local kind = aspects[value] and "aspect" or systems[value] and "system"
    or worlds[value] and "world" or type(value)
  return ("%s expected, got %s"):format(what, kind)
end

-- This blames the caller of a public function, which must call it through exactly one check.
local function bad_argument(name, position, why)
  error(("bad argument #%d to '%s' (%s)"):format(position, name, why), 4)
end

local function check(holds, name, position, what, value)
  if not holds then
    bad_argument(name, position, expected(what, value))
  end
end

local function check_self(states, self, name, what)
  return states[self]
    or error(("'%s' is a method: call it as %s:%s(...)"):format(name, what, name), 3)
end

---@return table[] objects
local function check_objects(states, what, name, ...)
  local list = pack(...)
  for i = 1, list.n do
    if not states[list[i]] then
      bad_argument(name, i, expected(what, list[i]))
    end
  end
  return list
end

local function check_callback(position, value)
  local metatable = getmetatable(value)
  local callable = type(value) == "function" or type(metatable) == "table" and metatable.__call
  if value ~= nil and not callable then
    bad_argument("System", position, expected("function or nil", value))
  end
  return value
end

-- A set such as { x = true }, or a list cut short by a nil, would quietly match too much.
---@return any[] copy
local function check_keys(position, list)
  if list ~= nil and (type(list) ~= "table" or aspects[list]) then
    bad_argument("Aspect", position, expected("list of keys or nil", list))
  end
  local keys = {}
  for i, key in ipairs(list or keys) do
    if key ~= key then
      bad_argument("Aspect", position, "NaN can't be a key")
    end
    keys[i] = key
  end
  for place in next, list or keys do
    if keys[place] == nil then
      bad_argument("Aspect", position, "list of keys expected, got a table with gaps or names")
    end
  end
  return keys
end

-- Aspects -----------------------------------------------------------------------------------------

---@class Clause The lists of one call of Aspect. With none, it matches nothing.
---@field all? any[]
---@field none? any[]
---@field any? any[]

---@class Numbering Gives each key a tag.
---@field keys any[]
---@field tags table<any, integer>

---@class AspectState
---@field clauses Clause[] A match satisfies them all.
---@field keys any[]
---@field test Test

---@return Numbering
local function new_numbering()
  return { keys = {}, tags = {} }
end

---@param numbering Numbering
---@return integer[]
local function tags_of(numbering, keys)
  local tags = {}
  for i, key in ipairs(keys) do
    if not numbering.tags[key] then
      numbering.keys[#numbering.keys + 1] = key
      numbering.tags[key] = #numbering.keys
    end
    tags[i] = numbering.tags[key]
  end
  return tags
end

---@param clauses Clause[]
---@param numbering Numbering
---@return Test
local function compile(clauses, numbering)
  local whole
  for _, clause in ipairs(clauses) do
    local test = not clause.all and native.test_of_nothing() or native.test_of_lists(
      tags_of(numbering, clause.all),
      tags_of(numbering, clause.none),
      tags_of(numbering, clause.any)
    )
    whole = whole and native.test_of_both(whole, test) or test
  end
  return whole or native.test_of_lists({}, {}, {})
end

---@param clauses Clause[]
local function check_size(clauses)
  local steps = 0
  for _, clause in ipairs(clauses) do
    steps = steps + 2 + (clause.all and #clause.all + #clause.none + #clause.any or 0)
  end
  if steps > native.MAX_STEPS then
    error(("aspect too large (the limit is %d keys)"):format(native.MAX_STEPS - 2), 3)
  end
end

---@param clauses Clause[]
local function new_aspect(clauses)
  local numbering = new_numbering()
  local test = compile(clauses, numbering)
  return new_object(ASPECT, aspects, { clauses = clauses, keys = numbering.keys, test = test })
end

local MATCH_NOTHING = { {} }

local function aspect_of_lists(_, required, excluded, one_of)
  local clauses = MATCH_NOTHING
  if required ~= nil or excluded ~= nil or one_of ~= nil then
    local all, none, any = check_keys(1, required), check_keys(2, excluded), check_keys(3, one_of)
    clauses = { { all = all, none = none, any = any } }
  end
  check_size(clauses)
  return new_aspect(clauses)
end

local function compose(...)
  local clauses = {}
  for _, aspect in ipairs(check_objects(aspects, "aspect", "compose", ...)) do
    local more = aspects[aspect].clauses
    table.move(more, 1, #more, #clauses + 1, clauses)
  end
  check_size(clauses)
  return new_aspect(clauses)
end

-- A table that is in no world is matched in this one slot.
local scratch = native.new_matcher()
local scratch_slot = native.create(scratch)

---@param entity table
---@return boolean
function Aspect:matches(entity)
  local aspect = check_self(aspects, self, "matches", "aspect")
  check(type(entity) == "table", "matches", 1, "table", entity)
  return native.read_and_test(scratch, scratch_slot, entity, aspect.keys, aspect.test)
end

-- Systems -----------------------------------------------------------------------------------------

---@class SystemState
---@field preupdate? fun(dt: any)
---@field update? fun(entity: table, dt: any)
---@field clauses Clause[]
---@field on_add? fun(entity: table)
---@field on_remove? fun(entity: table)

local function new_system(preupdate, update, aspect, on_add, on_remove)
  check(aspect == nil or aspects[aspect], "System", 3, "aspect or nil", aspect)
  return new_object(SYSTEM, systems, {
    preupdate = check_callback(1, preupdate),
    update = check_callback(2, update),
    clauses = aspect and aspects[aspect].clauses or MATCH_NOTHING,
    on_add = check_callback(4, on_add),
    on_remove = check_callback(5, on_remove),
  })
end

---@class Seat One stay of a system in one world.
---@field system SystemState
---@field active boolean
---@field members table[]
---@field places table<table, integer> Each member's place in `members`.
---@field test? Test

---@param seat Seat
local function enter(_, seat, entity)
  local place, on_add = #seat.members + 1, seat.system.on_add
  seat.members[place], seat.places[entity] = entity, place
  if on_add then
    on_add(entity)
  end
end

---@param seat Seat
local function leave(_, seat, entity)
  local members, places, on_remove = seat.members, seat.places, seat.system.on_remove
  local place, count = places[entity], #members
  local last = members[count]
  members[place], places[last] = last, place
  members[count], places[entity] = nil, nil
  if on_remove then
    on_remove(entity)
  end
end

---@param seat Seat
local function take_turn(seat, dt)
  local preupdate, update, members = seat.system.preupdate, seat.system.update, seat.members
  if preupdate then
    preupdate(dt)
  end
  if update then
    for i = 1, #members do
      update(members[i], dt)
    end
  end
end

-- Changes -----------------------------------------------------------------------------------------

-- A change that a program asks for waits in one queue. Applying it fills another with steps, each
-- of which runs the program's code at most once. An item leaves its queue before it runs, so after
-- an error the next update carries on with the item that follows.

---@class Queue Calls, as a function and two arguments each.
---@field done integer
---@field last integer

---@class WorldState
---@field matcher Matcher
---@field numbering Numbering
---@field slots table<table, integer>
---@field entities table<integer, table> By slot.
---@field top_slot integer
---@field order Seat[]
---@field seats table<SystemState, Seat> Those in `order`.
---@field planned table<SystemState, Seat> As `seats` will be once the changes are applied.
---@field changes Queue
---@field steps Queue
---@field callers table<thread, integer> How many updates each thread is within.

---@param queue Queue
local function push(queue, action, a, b)
  local last = queue.last
  queue[last + 1], queue[last + 2], queue[last + 3] = action, a or false, b or false
  queue.last = last + 3
end

---@param queue Queue
local function run_next(queue, world)
  local done = queue.done
  local action, a, b = queue[done + 1], queue[done + 2], queue[done + 3]
  queue[done + 2], queue[done + 3] = false, false
  queue.done = done + 3
  action(world, a, b)
end

---@param queue Queue
---@return Queue
local function remainder(queue)
  local rest = { done = 0, last = queue.last - queue.done }
  return table.move(queue, queue.done + 1, queue.last, 1, rest)
end

---@param world WorldState
local function run_steps(world)
  local steps = world.steps
  while steps.done < steps.last do
    run_next(steps, world)
  end
  steps.done, steps.last = 0, 0
end

-- What the callbacks ask for meanwhile waits for the next update, so this always ends.
---@param world WorldState
local function apply_changes(world)
  local changes = world.changes
  local last = changes.last
  run_steps(world)
  if last == 0 then
    return
  end
  while changes.done < last do
    run_next(changes, world)
    run_steps(world)
  end
  world.changes, world.steps = remainder(changes), remainder(world.steps)
  native.settle(world.matcher)
end

---@param world WorldState
local function add_entity(world, entity)
  local matcher, order, slot = world.matcher, world.order, world.slots[entity]
  if not slot then
    slot = native.create(matcher)
    world.slots[entity], world.entities[slot] = slot, entity
    world.top_slot = slot > world.top_slot and slot or world.top_slot
  end
  native.read_keys(matcher, slot, entity, world.numbering.keys)
  for i = 1, #order do
    local seat = order[i]
    local matches = native.passes(matcher, slot, seat.test)
    if matches ~= (seat.places[entity] ~= nil) then
      push(world.steps, matches and enter or leave, seat, entity)
    end
  end
end

---@param world WorldState
local function remove_entity(world, entity)
  local order, slot = world.order, world.slots[entity]
  if not slot then
    return
  end
  native.destroy(world.matcher, slot)
  world.slots[entity], world.entities[slot] = nil, nil
  for i = 1, #order do
    if order[i].places[entity] then
      push(world.steps, leave, order[i], entity)
    end
  end
end

---@param world WorldState
local function clear_entities(world)
  for slot = 1, world.top_slot do
    remove_entity(world, world.entities[slot])
  end
  world.top_slot = 0
end

---@param world WorldState
---@param seat Seat
local function offer(world, seat, entity)
  local slot, keys = world.slots[entity], world.numbering.keys
  if native.read_and_test(world.matcher, slot, entity, keys, seat.test) then
    enter(world, seat, entity)
  end
end

---@param world WorldState
---@param seat Seat
local function add_system(world, seat)
  seat.test = compile(seat.system.clauses, world.numbering)
  world.order[#world.order + 1], world.seats[seat.system] = seat, seat
  for slot = 1, world.top_slot do
    if world.entities[slot] then
      push(world.steps, offer, seat, world.entities[slot])
    end
  end
end

---@param world WorldState
---@param seat Seat
local function take_out_of_order(world, seat)
  for i, other in ipairs(world.order) do
    if other == seat then
      table.remove(world.order, i)
      return
    end
  end
end

---@param world WorldState
---@param seat Seat
local function unseat(world, seat)
  world.seats[seat.system] = nil
  for _, entity in ipairs(seat.members) do
    push(world.steps, leave, seat, entity)
  end
end

-- The keys are numbered afresh, so that those no longer named are neither read nor kept alive.
-- A tag is always set before it is tested, so the tag sets need no change.
---@param world WorldState
---@param seat Seat
local function remove_system(world, seat)
  take_out_of_order(world, seat)
  unseat(world, seat)
  world.numbering = new_numbering()
  for _, other in ipairs(world.order) do
    other.test = compile(other.system.clauses, world.numbering)
  end
end

---@param world WorldState
local function clear_systems(world)
  for _, seat in ipairs(world.order) do
    unseat(world, seat)
  end
  world.order, world.numbering = {}, new_numbering()
end

---@param world WorldState
---@param seat Seat
local function move_system(world, seat, index)
  take_out_of_order(world, seat)
  table.insert(world.order, index, seat)
end

-- Worlds ------------------------------------------------------------------------------------------

-- Members must not change under a loop over them, so an update can't start within another. A
-- world's state is a to-be-closed value that ends the visit, which leaves an error its traceback.
local VISITED = {
  ---@param world WorldState
  __close = function(world)
    local thread = running()
    local depth = world.callers[thread] or 0
    world.callers[thread] = depth > 1 and depth - 1 or nil
  end,
}

---@param world WorldState
local function visit(world)
  local thread = running()
  world.callers[thread] = (world.callers[thread] or 0) + 1
  return world
end

---@param world WorldState
local function check_idle(world)
  for thread in next, world.callers do
    local status = coroutine.status(thread)
    if status == "suspended" then
      error("can't update a world while one of its callbacks is suspended", 3)
    elseif status ~= "dead" then
      error("can't update a world from one of its own callbacks", 3)
    end
    -- A coroutine that dies of an error closes nothing.
    world.callers[thread] = nil
  end
end

---@param world WorldState
---@return Seat
local function check_seat(world, name, system)
  local state = systems[system]
  if not state then
    bad_argument(name, 1, expected("system", system))
  end
  return world.seats[state] or world.planned[state]
    or bad_argument(name, 1, "the system isn't in this world")
end

---@param world WorldState
local function check_index(world, index)
  local count = 0
  for _ in next, world.planned do
    count = count + 1
  end
  local whole = type(index) == "number" and math.tointeger(index)
  if not whole or whole < 1 or whole > count then
    local what = ("index from 1 to %d"):format(count)
    bad_argument("setSystemIndex", 2, type(index) ~= "number" and expected(what, index)
      or ("%s expected, got %s"):format(what, index))
  end
  return whole
end

-- One entity needs no list. Garbage made between a program's entities scatters them in memory,
-- which slows every later update.
---@param world WorldState
local function plan_entities(world, name, action, ...)
  if select("#", ...) == 1 and type((...)) == "table" then
    push(world.changes, action, ...)
    return
  end
  local list = pack(...)
  for i = 1, list.n do
    if type(list[i]) ~= "table" then
      bad_argument(name, i, expected("table", list[i]))
    end
  end
  for i = 1, list.n do
    push(world.changes, action, list[i])
  end
end

---@param world WorldState
local function plan_systems(world, list)
  for i = 1, #list do
    local system = systems[list[i]]
    if not world.planned[system] then
      world.planned[system] = { system = system, active = true, members = {}, places = {} }
      push(world.changes, add_system, world.planned[system])
    end
  end
end

local function new_world(...)
  local world = setmetatable({
    matcher = native.new_matcher(),
    numbering = new_numbering(),
    slots = {},
    entities = {},
    top_slot = 0,
    order = {},
    seats = {},
    planned = {},
    changes = { done = 0, last = 0 },
    steps = { done = 0, last = 0 },
    callers = {},
  }, VISITED)
  plan_systems(world, check_objects(systems, "system", "World", ...))
  return new_object(WORLD, worlds, world)
end

---@param ... table
function World:add(...)
  plan_entities(check_self(worlds, self, "add", "world"), "add", add_entity, ...)
end

---@param ... table
function World:remove(...)
  plan_entities(check_self(worlds, self, "remove", "world"), "remove", remove_entity, ...)
end

function World:clearEntities()
  push(check_self(worlds, self, "clearEntities", "world").changes, clear_entities)
end

---@param ... table
function World:addSystems(...)
  local world = check_self(worlds, self, "addSystems", "world")
  plan_systems(world, check_objects(systems, "system", "addSystems", ...))
end

---@param ... table
function World:removeSystems(...)
  local world = check_self(worlds, self, "removeSystems", "world")
  for _, system in ipairs(check_objects(systems, "system", "removeSystems", ...)) do
    local seat = world.planned[systems[system]]
    if seat then
      world.planned[seat.system] = nil
      push(world.changes, remove_system, seat)
    end
  end
end

function World:clearSystems()
  local world = check_self(worlds, self, "clearSystems", "world")
  world.planned = {}
  push(world.changes, clear_systems)
end

---@param system table
---@param on any
function World:setSystemActive(system, on)
  local world = check_self(worlds, self, "setSystemActive", "world")
  local seat = check_seat(world, "setSystemActive", system)
  -- A system that was removed and added again has a second seat waiting.
  local waiting = world.planned[seat.system] or seat
  seat.active, waiting.active = not not on, not not on
end

---@param system table
---@param index integer
function World:setSystemIndex(system, index)
  local world = check_self(worlds, self, "setSystemIndex", "world")
  local seat = world.planned[check_seat(world, "setSystemIndex", system).system]
  if seat then
    push(world.changes, move_system, seat, check_index(world, index))
  end
end

---@param system table
---@param dt any
function World:updateSystem(system, dt)
  local world = check_self(worlds, self, "updateSystem", "world")
  local seat = check_seat(world, "updateSystem", system)
  local _ <close> = visit(world)
  take_turn(seat, dt)
end

---@param dt any
function World:update(dt)
  local world = check_self(worlds, self, "update", "world")
  check_idle(world)
  local _ <close> = visit(world)
  apply_changes(world)
  local order = world.order
  for i = 1, #order do
    if order[i].active then
      take_turn(order[i], dt)
    end
  end
end

return {
  Aspect = setmetatable({ compose = compose }, { __call = aspect_of_lists }),
  System = new_system,
  World = new_world,
}
