-- Run these with `tessera test game_test.lua`.
scene("scene.yaml")

---@return Entity
local function hero()
  return assert(world:first({ "Player" }))
end

---@param action string
local function tap(action)
  press(action)
  step(1)
  release(action)
  step(1)
end

---@param x number
---@param y number
local function put_hero(x, y)
  hero():add("Position", { x = x, y = y })
  hero():add("Velocity", { x = 0, y = 0 })
  step(5)
end

---@param target Entity?
---@return number x
local function visit(target)
  local place = assert(target).Position
  local x = place.x
  put_hero(x, place.y - 8)
  return x
end

local function fall_in_the_water()
  put_hero(26.5 * 48, 13 * 48)
  step(70)
end

test("coins go on to the second level, where a fall keeps them", function()
  visit(world:first({ "Pickup" }))
  visit(world:first({ "Exit" }))
  step(60)
  expect_equal(world.Level.title, "Twilight Wood")
  expect_equal(world.Purse.coins, 1)
  put_hero(34.5 * 48, 13 * 48)
  step(70)
  expect_equal({ world.Level.title, world.Level.stage }, { "Twilight Wood", "playing" })
  expect_equal(world.Purse.coins, 1)
end)

test("a fall goes back to the checkpoint, and puts back the coins taken since", function()
  visit(world:first({ "Pickup" }))
  local flag = visit(world:first({ "Checkpoint" }))
  local coins = world:count({ "Pickup" })
  visit(world:first({ "Pickup" }))
  expect_equal(world.Purse.coins, 2)
  fall_in_the_water()
  expect_near(hero().Position.x, flag, 1)
  expect_equal({ world.Purse.coins, world:count({ "Pickup" }) }, { 1, coins })
end)

test("a new game goes back to an earlier game's checkpoint only when asked", function()
  local start = hero().Position.x
  local flag = visit(world:first({ "Checkpoint" }))
  world:restart()
  step(1)
  fall_in_the_water()
  expect_near(hero().Position.x, start, 1)
  tap("retry")
  expect_near(hero().Position.x, flag, 1)
end)

test("a baddy takes a heart, and losing the last starts again", function()
  local start = hero().Position.x
  step(20)
  visit(world:first({ "Patrol" }))
  expect_equal(hero().Hearts.left, 2)
  hero().Hearts.left = 1
  step(60)
  visit(world:first({ "Patrol" }))
  expect_equal(world.Level.stage, "lost")
  step(60)
  expect_equal(hero().Hearts.left, 3)
  expect_near(hero().Position.x, start, 1)
end)

test("a reward box gives three coins and no more", function()
  local box = assert(world:first({ "Reward" }))
  put_hero(box.Position.x, box.Position.y + 88)
  for _ = 1, 4 do
    step(30)
    tap("jump")
  end
  step(30)
  expect_equal({ world.Purse.coins, box.Animation.current }, { 3, "empty" })
end)

test("pause stops the hero and the clock", function()
  press("right")
  step(20)
  tap("pause")
  local x, seconds = hero().Position.x, world.Journey.seconds
  step(20)
  expect_equal({ hero().Position.x, world.Journey.seconds }, { x, seconds })
  tap("pause")
  assert(hero().Position.x > x and world.Journey.seconds > seconds)
end)

test("ground drawn while the game runs gets its edges", function()
  step(1)
  edit("scene.yaml", "#...@..", "#...@.#")
  assert(reload())
  step(1)
  expect_equal(assert(world:find("level/7,12")).Sprite.frame % 16, 15)
end)

scene("dusk.yaml")

test("home ends the game, and another starts with nothing", function()
  visit(world:first({ "Pickup" }))
  visit(world:first({ "Exit" }))
  step(60)
  expect_equal({ world.Level.stage, world.Purse.coins }, { "ended", 1 })
  tap("confirm")
  expect_equal({ world.Level.title, world.Purse.coins }, { "Clover Meadow", 0 })
end)
