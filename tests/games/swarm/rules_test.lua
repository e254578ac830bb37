scene("empty.yaml")

local function player()
  return world:find("player")
end

local function held(item)
  return player().Inventory.items[item] or 0
end

local function tap(action)
  press(action)
  step()
  release(action)
  step()
end

-- An enemy that stays where it is put.
local function target(kind, x, y)
  local e = world:spawn(kind, { Position = { x = x, y = y } })
  e:remove("Chase")
  return e
end

local function give(item)
  world:spawn(item, { Position = player().Position })
  step()
end

local function bullets()
  local list = {}
  for e in world:each({ "Harm", "Velocity" }) do
    table.insert(list, e)
  end
  return list
end

test("the player is no faster on a diagonal, and stays in the arena", function()
  press("right")
  press("down")
  step(90)
  local at, velocity = player().Position, player().Velocity
  expect_near(velocity.x, player().Pilot.speed / math.sqrt(2), 0.01)
  expect_near(velocity.y, velocity.x, 0.01)
  step(300)
  expect_near(math.sqrt(at.x ^ 2 + at.y ^ 2), world.Arena.radius, 0.01)
end)

test("shots kill and score where they are aimed, and not behind", function()
  local ahead, behind = target("Wasp", 100, 0), target("Wasp", -100, 0)
  press("fire_right")
  step(30)
  expect_equal(ahead:alive(), false)
  expect_equal(behind:alive(), true)
  expect_equal(world.Game.score, 3)
end)

test("the gun keeps its rate, and bullets that miss go away", function()
  press("fire_up")
  step(29)
  expect_equal(#bullets(), 6 * 3)
  release("fire_up")
  step(60)
  expect_equal(#bullets(), 0)
end)

test("a bullet is spent after its hits", function()
  for _ = 1, 5 do
    target("Gnat", 300, 0)
  end
  local bullet = world:spawn("Bullet", { Position = { x = 300 } })
  step()
  expect_equal(world:count({ "Enemy" }), 2)
  expect_equal(bullet:alive(), false)
end)

test("a beetle takes several hits", function()
  local beetle = target("Beetle", 300, 0)
  world:spawn("Bullet", { Position = { x = 300 } })
  step(10)
  expect_equal(beetle.Health.hp, 3)
end)

test("an enemy circles in, bites once and is gone", function()
  local gnat = world:spawn("Gnat", { Position = { x = 150 }, Chase = { orbit = 150 } })
  step(120)
  assert(gnat.Position.x ^ 2 + gnat.Position.y ^ 2 > 60 ^ 2, "it should still keep its distance")
  step(900)
  expect_equal(gnat:alive(), false)
  expect_equal(player().Health.hp, 92)
end)

test("a bite clears some room, and shields from the next for a while", function()
  local near, far = target("Gnat", 60, 0), target("Gnat", 300, 0)
  target("Gnat", 0, 0)
  target("Gnat", 0, 0)
  step(60)
  expect_equal(player().Health.hp, 92)
  expect_equal(near:alive(), false)
  expect_equal(far:alive(), true)
  target("Gnat", 0, 0)
  step(2)
  expect_equal(player().Health.hp, 84)
end)

test("a kill drops its loot where it fell, by the table's chance and weights", function()
  for _ = 1, 20000 do
    world:emit("Killed", { x = 500, y = 40, kind = "Beetle" })
  end
  step()
  local dropped = {}
  for e in world:each({ "Item" }) do
    dropped[e.prefab] = (dropped[e.prefab] or 0) + 1
    expect_equal(e.Position.x, 500)
  end
  expect_near(dropped.Spread, 320, 60)
  expect_near(dropped.Pierce, 320, 60)
  expect_near(dropped.Rapid, 160, 45)
  expect_equal(dropped.Bomb, nil)
end)

test("loot flies into the inventory from nearby only", function()
  world:spawn("Bomb", { Position = { x = 150 } })
  local far = world:spawn("Bomb", { Position = { x = 400 } })
  step(40)
  expect_equal(held("Bomb"), 4)
  expect_equal(far.Position.x, 400)
end)

test("the inventory holds only so many", function()
  for _ = 1, 4 do
    give("Medkit")
  end
  expect_equal(held("Medkit"), 2)
end)

test("upgrades add shots and hits", function()
  give("Spread")
  give("Spread")
  give("Pierce")
  tap("fire_left")
  expect_equal(#bullets(), 5)
  expect_equal(bullets()[1].Harm.hits, 4)
end)

test("a bomb kills all around, while there is one", function()
  player().Inventory.items.Bomb = 1
  local near, far = target("Beetle", 0, 250), target("Gnat", 0, 400)
  tap("bomb")
  step(40)
  expect_equal(near:alive(), false)
  expect_equal(far:alive(), true)
  expect_equal(held("Bomb"), 0)
  tap("bomb")
  expect_equal(world:count({ "Blast" }), 0)
end)

test("a medkit heals, up to full health", function()
  give("Medkit")
  player().Health.hp = 30
  tap("heal")
  expect_equal(player().Health.hp, 70)
  tap("heal")
  expect_equal(player().Health.hp, 100)
  expect_equal(held("Medkit"), 0)
end)

test("pause stops the enemies until it is pressed again", function()
  local gnat = world:spawn("Gnat", { Position = { x = 300 } })
  tap("pause")
  local x = gnat.Position.x
  step(30)
  expect_equal(gnat.Position.x, x)
  tap("pause")
  step(30)
  assert(gnat.Position.x < x)
end)

test("death ends the game until a restart", function()
  world.Game.score = 500
  tap("restart")
  expect_equal(world.Game.score, 500)
  player().Health.hp = 5
  target("Gnat", 0, 0)
  step(2)
  tap("pause")
  expect_equal(world.Game.over, true)
  expect_equal(world.paused, true)
  tap("restart")
  expect_equal(world.Game.over, false)
  expect_equal(world.paused, false)
  expect_equal(world.Game.score, 0)
  expect_equal(player().Health.hp, 100)
end)
