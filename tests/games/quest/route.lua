-- Plays the quest from its title to its ending with the keys alone, and prints the recording. After
-- a change to the maps or the rules:
--     tessera console scenes/quest < tests/games/quest/route.lua > tests/games/quest/run.yaml
do
  local ACTIONS = { "left", "right", "up", "down", "act", "bag", "confirm" }
  local LONGEST = 120 * 60
  local steps, held = 0, {}

  ---@return Entity
  local function hero()
    return assert(world:find("hero"))
  end

  ---Holds just these actions for some ticks.
  ---@param actions string
  ---@param ticks? integer
  local function hold(actions, ticks)
    for _, action in ipairs(ACTIONS) do
      local wanted = actions:find(action) ~= nil
      if wanted ~= (held[action] or false) then
        held[action] = wanted
        local change = wanted and press or release
        change(action)
        print(("  - {step: %d, %s: %s}"):format(steps + 1, wanted and "down" or "up", action))
      end
    end
    step(ticks or 1)
    steps = steps + (ticks or 1)
    assert(steps < LONGEST, "the run is longer than two minutes")
    assert(not world:find("hero") or hero().Health.hearts > 0, "the hero fell at step " .. steps)
  end

  ---@param action string
  local function tap(action)
    hold(action, 2)
    hold("", 8)
  end

  ---@param goal {x: number, y: number}
  ---@return number # The distance to it.
  ---@return string # The way to face it.
  local function bearing(goal)
    local dx, dy = goal.x - hero().Position.x, goal.y - hero().Position.y
    local distance = math.sqrt(dx * dx + dy * dy)
    if math.abs(dx) > math.abs(dy) then
      return distance, dx > 0 and "right" or "left"
    end
    return distance, dy > 0 and "down" or "up"
  end

  ---@param goal {x: number, y: number}
  local function step_towards(goal)
    local at = hero().Position
    local path = tilemap.path(at.x, at.y, goal.x, goal.y, { diagonal = true })
    assert(path, ("no way from %d, %d at step %d"):format(at.x // 1, at.y // 1, steps))
    local corner = path[1] or goal
    local dx, dy = corner.x - at.x, corner.y - at.y
    local across = dx > 4 and "right " or dx < -4 and "left " or ""
    hold(across .. (dy > 4 and "down" or dy < -4 and "up" or ""))
  end

  ---@param item string
  local function use(item)
    tap("bag")
    while world:prefabs({ "Item" })[world.Menu.row] ~= item do
      tap("right")
    end
    tap("confirm")
    tap("bag")
  end

  ---@return boolean # Whether there was an enemy to swing at.
  local function defend()
    local at, health = hero().Position, hero().Health
    if health.hearts <= 2 and hero().Bag.items.Tonic then
      use("Tonic")
    end
    local enemy = world:nearest(at.x, at.y, 84, { "Hunter" })
    if not enemy then
      return false
    end
    local _, way = bearing(enemy.Position)
    hold(hero().Player.facing ~= way and way or held.act and "" or "act")
    return true
  end

  ---Fights its way to the middle of a cell, or through a door that is there.
  ---@param column integer
  ---@param row integer
  local function walk(column, row)
    local x, y = tilemap.center(assert(world:find("level/Walls")), column, row)
    while world.Game.mode == "playing" and bearing({ x = x, y = y }) > 6 do
      if not defend() then
        step_towards({ x = x, y = y })
      end
    end
  end

  ---Walks to the cell below an object, and acts on it.
  ---@param name string
  local function visit(name)
    local at = assert(world:find("level/" .. name)).Position
    local column, row = tilemap.cell(assert(world:find("level/Walls")), at.x, at.y)
    walk(column, row + 1)
    while defend() do
      walk(column, row + 1)
    end
    hold("", 15)
    hold("up", 2)
    tap("act")
    while world.Game.mode == "talking" do
      hold("", #world.Talk.lines[1] + 40)
      tap("act")
    end
  end

  ---@param name string
  ---@param prize string
  local function slay(name, prize)
    local boss = assert(world:find("level/" .. name))
    while boss:alive() do
      if not defend() then
        step_towards(boss.Position)
      end
    end
    while not hero().Bag.items[prize] do
      if not defend() then
        step_towards(assert(world:first({ "Item" })).Position)
      end
    end
  end

  ---@param door string
  local function enter(door)
    local at = assert(world:find("level/" .. door)).Position
    walk(tilemap.cell(assert(world:find("level/Walls")), at.x, at.y))
    hold("", 45)
  end

  print("format: 1\nseed: 1\nchanges:")
  hold("", 60)
  -- The menu starts at Continue only if there is a save. This reaches New game either way.
  tap("up")
  tap("down")
  tap("confirm")
  hold("", 30)
  visit("elder")
  slay("king", "Tonic")
  visit("key_chest")
  visit("gate")
  enter("down")
  visit("east_chest")
  use("HeartStone")
  slay("warden", "Ember")
  enter("up")
  visit("beacon")
  hold("", 480)
  assert(world.Game.mode == "ended")
  print("steps: " .. steps)
end
