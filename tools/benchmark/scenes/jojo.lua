-- The work of baselines/tables.lua, with the jojo module keeping the entities.
local jojo = require("jojo")
local particle = require("baselines.particle")
local start = require("scenes.start")
local tally = require("scenes.tally")

local new, fly = particle.new, particle.fly

---@param work string
---@param count integer
---@return fun(dt: number) tick, fun(sums: Sums) add_up
return function(work, count)
  local simulation, spawned = jojo.World(), 0
  local moving = jojo.Aspect({ "Position", "Velocity", "Life" })

  local function fly_or_expire(e, dt)
    if fly(e, dt) then
      simulation:remove(e)
    end
  end

  local each = { move = particle.move, particles = fly, expiry = fly_or_expire }
  local system = jojo.System(nil, each[work], moving)
  simulation:addSystems(system)

  local function apply_changes_only()
    simulation:setSystemActive(system, false)
    simulation:update(0)
    simulation:setSystemActive(system, true)
  end

  for i = 1, count do
    simulation:add(new(start.particle(i - 1, count, work == "expiry")))
  end
  apply_changes_only()

  local function tick(dt)
    for _ = 1, work == "expiry" and count // start.LIFETIME_TICKS or 0 do
      simulation:add(new(start.particle(count + spawned, count, true)))
      spawned = spawned + 1
    end
    simulation:update(dt)
  end

  return tick, function(sums)
    local counting = jojo.System(nil, nil, moving, function(e) tally.add_entity(sums, e) end)
    sums.touched = spawned
    simulation:addSystems(counting)
    simulation:removeSystems(counting)
    apply_changes_only()
  end
end
