scene("small.yaml")

local function count_of(kind)
  local count = 0
  for e in world:each({ "Enemy" }) do
    count = count + (e:is(kind) and 1 or 0)
  end
  return count
end

test("a wave arrives out of sight", function()
  step(15)
  expect_equal(world:count({ "Enemy" }), 1500)
  local corner = math.sqrt(world.Window.width ^ 2 + world.Window.height ^ 2) / 2
  expect_equal(world:nearest(0, 0, corner, { "Enemy" }), nil)
end)

test("the next wave fills the swarm again, with new kinds", function()
  step(15)
  expect_equal(count_of("Wasp"), 0)
  for e in world:each({ "Enemy" }) do
    e:destroy()
  end
  step(280)
  expect_equal(world:count({ "Enemy" }), 0)
  step(20)
  expect_equal(world.Wave.number, 2)
  expect_equal(world:count({ "Enemy" }), 1500)
  assert(count_of("Wasp") > 0)
end)

test("the swarm closes in on a player who runs, and stays spread out", function()
  world.Waves.seconds = math.huge
  press("right")
  step(900)
  local at = world:find("player").Position
  assert(#world:near(at.x, at.y, 750, { "Enemy" }) > 0.8 * world:count({ "Enemy" }))
  local cells, filled = {}, 0
  for e in world:each({ "Enemy" }) do
    local cell = e.Position.x // 10 * 1000 + e.Position.y // 10
    filled = filled + (cells[cell] and 0 or 1)
    cells[cell] = true
  end
  assert(filled > 400, "the swarm fills only " .. filled .. " cells")
end)
