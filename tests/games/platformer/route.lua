-- Plays both levels with the keys alone, and prints the recording. After a change to the levels
-- or to how the hero moves:
--     tessera console scenes/platformer < tests/games/platformer/route.lua \
--       > tests/games/platformer/run.yaml
do
  local CELL, PATIENCE = 48, 900
  local steps, held = 0, {}

  ---@return Entity
  local function hero()
    return assert(world:first({ "Player" }))
  end

  ---@return number # In cells from the left edge.
  local function column()
    return hero().Position.x / CELL
  end

  ---Holds just these actions until `done` is true.
  ---@param actions string
  ---@param done fun(): boolean
  local function hold(actions, done)
    for _, action in ipairs({ "left", "right", "up", "down", "jump" }) do
      local wanted = actions:find(action) ~= nil
      if wanted ~= (held[action] or false) then
        held[action] = wanted
        local change = wanted and press or release
        change(action)
        print(("  - {step: %d, %s: %s}"):format(steps + 1, wanted and "down" or "up", action))
      end
    end
    for _ = 1, PATIENCE do
      step(1)
      steps = steps + 1
      assert(world.Level.stage ~= "lost", ("lost at column %.1f"):format(column()))
      assert(hero().Hearts.left == 3, ("hurt at column %.1f"):format(column()))
      if done() then
        return
      end
    end
    error(("stuck at column %.1f"):format(column()))
  end

  ---@param ticks integer
  ---@return fun(): boolean
  local function after(ticks)
    local last = steps + ticks
    return function()
      return steps >= last
    end
  end

  ---@param goal number
  ---@return fun(): boolean
  local function past(goal)
    return function()
      return column() >= goal
    end
  end

  local function landed()
    return hero().Ground.grounded
  end

  ---Runs to one column, jumps, and lets go of the keys at another.
  ---@param from number
  ---@param to number
  local function leap(from, to)
    hold("right", past(from))
    hold("right jump", past(to))
    hold("", landed)
  end

  local function bump_box()
    hold("jump", after(3))
    hold("", landed)
  end

  ---Waits until a baddy ahead walks into range, and lands on it.
  local function stomp()
    local baddy
    hold("", function()
      baddy = world:nearest(hero().Position.x, hero().Position.y, 4 * CELL, { "Patrol", "Mortal" })
      return baddy ~= nil
    end)
    hold("jump", after(8))
    while baddy.Mortal do
      local gap = baddy.Position.x - hero().Position.x - hero().Velocity.x / 10
      hold(gap > 8 and "right jump" or gap < -8 and "left jump" or "jump", after(1))
      assert(not landed(), "missed the baddy")
    end
    hold("", landed)
  end

  local function ride()
    local lift = assert(hero().Ground.entity)
    hold("", function()
      return lift.Shuttle.returning
    end)
  end

  local function meadow()
    hold("", after(30))
    leap(7.5, 12.5)
    hold("right", past(14))
    hold("", after(10))
    for _ = 1, 3 do
      bump_box()
    end
    hold("right", past(15.6))
    stomp()
    leap(23.8, 29)
    hold("right", past(35))
    stomp()
    hold("right", past(59))
    ride()
    leap(70.8, 75)
    hold("right", past(79.2))
    hold("up", after(10))
    hold("up", landed)
    stomp()
    leap(89, 92.6)
    leap(94.2, 97.6)
    leap(99.2, 104)
    hold("right", function()
      return world.Level.title == "Twilight Wood"
    end)
  end

  local function dusk()
    hold("", after(30))
    hold("right", past(11))
    hold("down", after(122))
    leap(15.8, 21.5)
    leap(31.5, 37)
    hold("right", past(46))
    ride()
    stomp()
    stomp()
    hold("right", past(62))
    leap(70.8, 74.6)
    hold("", function()
      local lift = world:nearest(79 * CELL, 11 * CELL, 6 * CELL, { "Shuttle" })
      return lift ~= nil and lift.Shuttle.returning and lift.Shuttle.travelled < 40
    end)
    leap(76.2, 79)
    ride()
    leap(85, 87.3)
    leap(88.4, 91.5)
    hold("right", past(94))
    stomp()
    hold("right", function()
      return world.Level.stage == "ended"
    end)
    hold("", after(60))
  end

  print("format: 1\nseed: 1\nchanges:")
  meadow()
  dusk()
  print("steps: " .. steps)
end
