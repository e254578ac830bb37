local stage = require("stage")

local function drop_on_baddy(height)
  local hero, baddy = stage.hero(), stage.still_baddy(500)
  stage.place(hero, 500, -67 - height)
  return hero, baddy
end

for key, spring in pairs({ up = 720, jump = 810 }) do
  test(("a stomp with %s held springs off at %d px/s"):format(key, spring), function()
    local hero, baddy = drop_on_baddy(200)
    step(10)
    press(key)
    stage.wait_for("GaveDamage", hero)
    expect_near(hero.Velocity.y, -spring, 0.01)
    step(1)
    assert(hero.Velocity.y < -spring + 70)
    step(60)
    expect_equal(stage.heard("GaveDamage", hero)[1].other, baddy.id)
    expect_equal({ stage.count("GaveDamage", hero), stage.count("TookDamage", hero) }, { 1, 0 })
  end)
end

for speed, event in pairs({ [265] = "TookDamage", [275] = "GaveDamage" }) do
  test(("meeting a baddy's top at %d px/s sends %s"):format(speed, event), function()
    local hero = drop_on_baddy(20)
    hero.Body.gravity_scale, hero.Velocity.y = 0, speed
    step(10)
    expect_equal(stage.count(event, hero), 1)
    expect_equal(stage.count("GaveDamage", hero) + stage.count("TookDamage", hero), 1)
  end)
end

test("a fall from any height is a stomp", function()
  for height = 20, 900, 37 do
    local hero, baddy = drop_on_baddy(height)
    stage.wait_for("TookDamage", baddy)
    step(40)
    expect_equal(stage.count("TookDamage", hero), 0, height .. " px")
  end
end)

test("a stomped baddy is harmless, and dies after 0.4 s", function()
  local hero, baddy = drop_on_baddy(100)
  stage.wait_for("TookDamage", baddy)
  stage.place(hero, 500, -30.45)
  step(23)
  expect_equal(baddy.Animation.current, "hurt")
  step(1)
  assert(not baddy:alive())
  expect_equal(stage.count("TookDamage", hero), 0)
end)

test("an enemy that survives a stomp doesn't hurt him as he leaves", function()
  local hero, baddy = drop_on_baddy(600)
  baddy:remove("Mortal")
  stage.wait_for("GaveDamage", hero)
  step(10)
  expect_equal({ stage.count("GaveDamage", hero), stage.count("TookDamage", hero) }, { 1, 0 })
end)

test("what is spiky hurts instead", function()
  local hero, baddy = drop_on_baddy(200)
  baddy:add("Spiky")
  stage.wait_for("TookDamage", hero)
  expect_equal(stage.count("GaveDamage", hero), 0)
end)

for _, side in ipairs({ -1, 1 }) do
  test(("a touch from side %d flings him, helpless for a second"):format(side), function()
    local hero = stage.hero()
    local baddy = stage.spawn("Baddy", side * 60, -18.45, { Patrol = { direction = -side } })
    stage.wait_for("TookDamage", hero)
    expect_near(hero.Velocity.x, -side * 540, 0.01)
    expect_near(hero.Velocity.y, -900 + stage.GRAVITY_A_TICK, 0.01)
    expect_equal(stage.heard("TookDamage", hero)[1].other, baddy.id)
    expect_equal(stage.count("GaveDamage", baddy), 1)
    press(side < 0 and "left" or "right")
    for _ = 1, 59 do
      stage.tap("jump")
      assert(hero.Velocity.x * side < 0.01)
      expect_equal(hero.Animation.current, "hurt")
    end
    expect_equal(stage.count("Jumped", hero), 0)
    step(1)
    expect_near(hero.Velocity.x, side * 90, 0.01)
  end)
end

test("he isn't hurt again until control returns", function()
  local hero = stage.hero()
  local thorns = stage.spawn("Sensor", 0, 0, { Team = { name = "baddies" }, Spiky = {} })
  thorns.Collider.width, thorns.Collider.height = 2000, 2000
  stage.wait_for("TookDamage", hero)
  expect_equal(stage.wait_for("TookDamage", hero), 60)
end)

test("an enemy destroyed as it touches him does nothing", function()
  local hero, missile = stage.hero(), stage.spawn("Missile", 30, -30)
  step(1)
  expect_equal(hero.Team.touching[1], missile)
  missile:destroy()
  press("down")
  step(5)
  expect_equal(stage.count("TookDamage", hero), 0)
end)

test("who is an enemy is data", function()
  local hero, baddy = stage.hero(), stage.still_baddy(38)
  baddy.Team.name = "pets"
  step(10)
  expect_equal(stage.count("TookDamage", hero), 0)
  hero.Team.enemies = { "baddies", "pets" }
  step(2)
  expect_equal(stage.count("TookDamage", hero), 1)
end)

for _, shot in ipairs({
  { "above his centre misses him ducking", y = -36, key = "down", hits = 0 },
  { "below his centre hits him ducking", y = -25, key = "down", hits = 1 },
  { "above his centre hits him standing", y = -36, key = "up", hits = 1 },
}) do
  test("a missile " .. shot[1], function()
    local hero = stage.hero()
    local missile = stage.spawn("Missile", 100, shot.y, { Velocity = { x = -300 } })
    press(shot.key)
    step(40)
    expect_equal(stage.count("TookDamage", hero), shot.hits)
    expect_equal(missile:alive(), shot.hits == 0)
  end)
end
