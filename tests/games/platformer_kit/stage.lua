-- What the kit's tests share.
local stage = {}

function stage.hero()
  step(5)
  return world:find("hero")
end

function stage.spawn(prefab, x, y, components)
  components = components or {}
  components.Position = components.Position or {}
  components.Position.x, components.Position.y = x, y
  return world:spawn(prefab, components)
end

function stage.still_baddy(x, y)
  local baddy = stage.spawn("Baddy", x, y or -18.45)
  baddy:remove("Patrol")
  return baddy
end

function stage.place(e, x, y, velocity_y)
  e.Position.x, e.Position.y, e.Velocity.x, e.Velocity.y = x, y, 0, velocity_y or 0
end

function stage.heard(name, e)
  local found = {}
  for _, event in ipairs(world.Heard.events) do
    if event.name == name and event.id == e.id then
      found[#found + 1] = event
    end
  end
  return found
end

function stage.count(name, e)
  return #stage.heard(name, e)
end

-- Returns how many ticks it took.
function stage.wait(condition, most)
  for ticks = 1, most or 300 do
    step(1)
    if condition() then
      return ticks
    end
  end
  error("it never happened", 2)
end

function stage.wait_for(name, e)
  local before = stage.count(name, e)
  return stage.wait(function()
    return stage.count(name, e) > before
  end)
end

function stage.land(e)
  return stage.wait(function()
    return e.Ground.grounded
  end)
end

function stage.tap(action)
  press(action)
  release(action)
  step(1)
end

-- Steps until the entity stops rising, and returns how far it rose.
function stage.rise(e)
  local start, top = e.Position.y, e.Position.y
  stage.wait(function()
    top = math.min(top, e.Position.y)
    return e.Velocity.y >= 0
  end)
  return start - top
end

stage.GRAVITY_A_TICK = 4050 / 60

return stage
