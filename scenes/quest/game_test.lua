-- Run these with: tessera test game_test.lua
---@param path string
---@return Entity
local function find(path)
  return (assert(world:find(path), path))
end

---@param ... ActionName
local function tap(...)
  for _, action in ipairs({ ... }) do
    press(action)
    step()
    release(action)
    step(2)
  end
end

---Puts the hero some cells from an object of the map, facing up.
---@param name string
---@param columns number
---@param rows number
local function stand_by(name, columns, rows)
  step()
  local hero, at = find("hero"), find("level/" .. name).Position
  hero.Position.x, hero.Position.y = at.x + columns * constants.cell, at.y + rows * constants.cell
  hero.Player.facing = "up"
end

---@param name string
local function act_on(name)
  stand_by(name, 0, 1)
  tap("act")
end

local function hear_out()
  while world.Game.mode == "talking" do
    tap("act")
  end
end

---@param door string
local function go_through(door)
  stand_by(door, 0, 0)
  step(30)
end

scene("area.yaml")

test("the elder gives one sword, and then says something else", function()
  act_on("elder")
  local greeting = world.Talk.lines[1]
  hear_out()
  act_on("elder")
  assert(world.Game.mode == "talking" and world.Talk.lines[1] ~= greeting)
  hear_out()
  expect_equal(find("hero").Bag.items, { Sword = 1 })
end)

test("the gate opens only for the key, and takes it", function()
  local gate = find("level/gate")
  local x, y = gate.Position.x, gate.Position.y
  act_on("gate")
  hear_out()
  assert(tilemap.solid(x, y))
  act_on("key_chest")
  act_on("gate")
  assert(not tilemap.solid(x, y))
  expect_equal(find("hero").Bag.items, {})
end)

test("a level and mixins make an enemy's numbers", function()
  local slime = world:spawn("Slime", { with = { level = 3 } })
  local king = world:spawn("KingSlime", { with = { level = 3 } })
  expect_equal({ slime.Health.hearts, king.Health.hearts }, { 4, 12 })
  expect_equal(world:prefab("Bat").Walker.speed, 1.5 * world:prefab("Slime").Walker.speed)
end)

test("a slime goes round by the bridge, and a bat flies over the river", function()
  stand_by("home", 6, 1)
  local at = find("hero").Position
  local far_bank = { x = at.x + 3 * constants.cell, y = at.y }
  for kind, ticks in pairs({ Bat = 90, Slime = 330 }) do
    stand_by("home", 6, 1)
    local enemy, waited = world:spawn(kind, { Position = far_bank, Hunter = { range = 600 } }), 0
    local hearts, crossed_water = find("hero").Health.hearts, false
    while find("hero").Health.hearts == hearts do
      step()
      waited = waited + 1
      assert(waited < ticks, kind .. " never came")
      crossed_water = crossed_water or tilemap.solid(enemy.Position.x, enemy.Position.y)
    end
    expect_equal(crossed_water, kind == "Bat", kind)
    enemy:destroy()
    step(60)
  end
end)

test("the sword hits what is ahead or underfoot, and not what is behind", function()
  stand_by("home", 0, 0)
  local hero, hearts = find("hero"), {}
  hero.Bag.items.Sword = 1
  for number, down in ipairs({ -60, 0, 60 }) do
    local at = { x = hero.Position.x, y = hero.Position.y + down }
    hearts[number] = world:spawn("Slime", { Position = at }).Health
  end
  tap("act")
  expect_equal({ hearts[1].hearts, hearts[2].hearts, hearts[3].hearts }, { 1, 1, 2 })
end)

test("the bag stops the world, and wastes no berries on full hearts", function()
  local hero = find("hero")
  hero.Bag.items.Berries = 2
  hero.Health.hearts = hero.Health.most - 1
  tap("bag")
  assert(world.paused)
  tap("right", "right", "confirm", "confirm")
  expect_equal({ hero.Health.hearts, hero.Bag.items.Berries }, { hero.Health.most, 1 })
end)

test("a pause on arrival isn't hidden by the fade", function()
  tap("back")
  step(30)
  expect_equal({ world.Menu.page, world.Screen.curtain }, { "pause", 0 })
end)

test("an area is as it was left", function()
  find("hero").Bag.items.Sword = 1
  stand_by("hidden_chest", 0, 3)
  local x, y = find("hero").Position.x, find("hero").Position.y - constants.cell
  assert(tilemap.solid(x, y))
  tap("act")
  step(20)
  act_on("key_chest")
  find("level/king"):destroy()
  go_through("down")
  expect_equal(constants.area, "crypt")
  go_through("up")
  expect_equal(constants.area, "vale")
  expect_equal(find("hero").Position, find("level/gateway").Position)
  expect_equal(find("level/key_chest").Animation.current, "open")
  assert(not world:find("level/king"), "the king is back")
  assert(not tilemap.solid(x, y), "the bush is back")
end)

test("a hero who falls wakes at home with all that he had", function()
  find("hero").Bag.items.Key = 1
  go_through("down")
  find("hero"):emit("Hit", { damage = 99 })
  step(30)
  local hero = find("hero")
  expect_equal({ constants.area, hero.Health.hearts, hero.Bag.items.Key }, { "vale", 5, 1 })
  expect_near(hero.Position, find("level/home").Position, 1)
end)

test("Continue shows where the game was saved, and goes there", function()
  find("level/king"):destroy()
  go_through("down")
  tap("back", "down", "down", "confirm")
  expect_equal({ world.Menu.page, world.Menu.save_note }, { "title", "The Old Crypt, 0:00" })
  tap("confirm")
  expect_equal({ constants.area, world.paused }, { "crypt", false })
  go_through("up")
  assert(not world:find("level/king"), "the king is back")
end)

scene("scene.yaml")

test("options last into a new game", function()
  step()
  tap("down", "confirm", "left", "down", "down", "down", "down", "confirm")
  tap("left")
  expect_equal({ world.Screen.notice, input.keys("act")[1] }, { "That key is taken.", "space" })
  tap("confirm", "confirm") -- The second counts as its first key, Enter.
  tap("back", "down", "confirm")
  expect_equal({ world.Game.mode, world.Volume.music }, { "playing", 0.9 })
  expect_equal(input.keys("act"), { "enter", "pad_a" })
end)
