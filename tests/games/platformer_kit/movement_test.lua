local stage = require("stage")

test("the hero is a bevelled 40 by 60 box that neither turns nor bounces", function()
  local hero = stage.hero()
  expect_equal({ hero.Collider.width, hero.Collider.height }, { 40, 60 })
  expect_equal({ world.Physics.gravity_y, world.Physics.pixels_per_meter }, { 4050, 30 })
  expect_equal(physics.overlap(19, -59.5), {})
  expect_equal(physics.overlap(19, -50), { hero })
  stage.spawn("Platform", 30, -20)
  stage.place(hero, 0, -400)
  step(1)
  stage.land(hero)
  for _ = 1, 30 do
    step(1)
    assert(hero.Velocity.y > -1)
    expect_equal(hero.Position.angle, 0)
  end
end)

test("walking gains 5400 px/s a second up to 720, without friction", function()
  local hero = stage.hero()
  press("right")
  for tick = 1, 20 do
    step(1)
    expect_near(hero.Velocity.x, math.min(720, tick * 90), 0.01)
    expect_equal(hero.Collider.friction, 0)
  end
  release("right")
  step(1)
  expect_equal(hero.Collider.friction, 0.75)
  step(15)
  expect_near(hero.Velocity.x, 0, 0.01)
end)

local function on_slope(angle, one_way)
  local hero = stage.hero()
  stage.spawn("Platform", 0, -2000, {
    Position = { angle = angle },
    Collider = { width = 3000, one_way = one_way or false },
  })
  stage.place(hero, 0, -2090)
  return hero
end

test("he walks along a slope, up and down, without leaving it", function()
  local hero = on_slope(-30)
  step(40)
  for _, way in ipairs({ "right", "left" }) do
    press(way)
    for _ = 1, 40 do
      step(1)
      assert(hero.Ground.grounded, way)
    end
    expect_near(hero.Velocity.y / hero.Velocity.x, -math.tan(math.rad(30)), 0.001)
    expect_near(math.sqrt(hero.Velocity.x ^ 2 + hero.Velocity.y ^ 2), 720, 0.1, way)
    release(way)
  end
end)

test("a slope of 45 degrees is ground, and he can rest on it", function()
  local hero = on_slope(45)
  step(180)
  assert(hero.Ground.grounded)
  expect_near(hero.Velocity.x, 0, 0.01)
end)

test("a slope of 46 degrees is not ground", function()
  local hero = on_slope(46)
  step(30)
  expect_equal(#physics.contacts(hero), 1)
  assert(not hero.Ground.grounded)
end)

test("a tilted one-way platform is ground too", function()
  local hero = on_slope(20, true)
  step(60)
  expect_near(hero.Ground.normal_y, math.cos(math.rad(20)), 0.001)
end)

test("a jump starts at 990 px/s, and floats only while held and rising", function()
  local hero = stage.hero()
  local function gain()
    local before = hero.Velocity.y
    step(1)
    return (hero.Velocity.y - before) * 60
  end
  press("jump")
  step(1)
  expect_near(hero.Velocity.y, -990 + stage.GRAVITY_A_TICK, 0.01)
  assert(not hero.Ground.grounded)
  expect_near(gain(), 4050 - 1620, 0.1)
  release("jump")
  expect_near(gain(), 4050, 0.1)
  press("jump")
  stage.rise(hero)
  expect_near(gain(), 4050, 0.1)
  step(60)
  expect_equal(stage.count("Jumped", hero), 1, "holding the key doesn't jump again")
end)

test("a press just before landing counts", function()
  local hero = stage.hero()
  stage.place(hero, 0, -200)
  stage.wait(function()
    return hero.Position.y > -70
  end)
  stage.tap("jump")
  expect_equal(stage.count("Jumped", hero), 0)
  step(5)
  expect_equal(stage.count("Jumped", hero), 1)
end)

for ticks, jumps in pairs({ [2] = 1, [6] = 0 }) do
  test(("a press %d ticks after leaving a ledge gives %d jumps"):format(ticks, jumps), function()
    local hero = stage.hero()
    stage.place(hero, 3900, -30.45)
    press("right")
    stage.wait(function()
      return not hero.Ground.grounded
    end)
    step(ticks)
    stage.tap("jump")
    expect_equal(stage.count("Jumped", hero), jumps)
  end)
end

test("ducking stops walking and jumping at once, and ends at once", function()
  local hero = stage.hero()
  press("down")
  press("right")
  stage.tap("jump")
  step(10)
  expect_near(hero.Position.x, 0, 0.001)
  expect_equal(stage.count("Jumped", hero), 0)
  release("down")
  step(1)
  expect_near(hero.Velocity.x, 90, 0.01)
end)

test("he ducks only on the ground, and only if allowed", function()
  local hero = stage.hero()
  stage.tap("jump")
  press("down")
  step(3)
  expect_equal(hero.Claims.priority, 0)
  step(40)
  expect_equal(hero.Animation.current, "duck")
  hero.Duck.allowed = false
  step(1)
  expect_equal({ hero.Animation.current, hero.Claims.priority }, { "idle", 0 })
end)

test("he shows each clip in its priority, facing his way", function()
  local hero = stage.hero()
  press("left")
  step(10)
  assert(hero.Sprite.flip)
  press("down")
  step(2)
  assert(hero.Velocity.x < -100, "he is still sliding")
  release("down")
  stage.tap("jump")
  release("left")
  step(3)
  local baddy = stage.still_baddy(hero.Position.x - 30, hero.Position.y)
  step(5)
  baddy:destroy()
  step(90)
  local clips = {}
  for i, event in ipairs(stage.heard("AnimationChanged", hero)) do
    clips[i] = event.to
  end
  expect_equal(clips, { "idle", "walk", "duck", "jump", "hurt", "idle" })
  assert(hero.Sprite.flip)
  press("right")
  step(1)
  assert(not hero.Sprite.flip)
end)

test("a clip that the art lacks gives way to the next", function()
  local hero = stage.hero()
  hero.Animation.clips.duck = nil
  press("down")
  step(3)
  expect_equal(hero.Animation.current, "idle")
end)

test("destroying the ground ends one contact, and he is not grounded", function()
  local hero = stage.hero()
  assert(hero.Ground.grounded)
  world:find("floor"):destroy()
  step(1)
  assert(not hero.Ground.grounded)
  step(10)
  expect_equal(stage.count("ContactEnded", hero), 1)
end)

test("a sensor is nothing to jump from", function()
  local hero = stage.hero()
  stage.spawn("Sensor", 0, -1000, { Collider = { width = 400, height = 800 } })
  stage.place(hero, 0, -1420)
  step(8)
  for _ = 1, 10 do
    expect_equal(#physics.contacts(hero), 1)
    stage.tap("jump")
    assert(hero.Velocity.y > 0 and not hero.Ground.grounded)
  end
  expect_equal(stage.count("Jumped", hero), 0)
end)

test("his speed never dips over 100 abutting tiles, either way", function()
  local hero = stage.hero()
  world:find("floor"):destroy()
  for i = -5, 105 do
    stage.spawn("Platform", i * 40, 20)
  end
  for _, run in ipairs({ { "right", -100, 720 }, { "left", 4100, -720 } }) do
    stage.place(hero, run[2], -30.45)
    press(run[1])
    step(8)
    for _ = 1, 340 do
      step(1)
      expect_near(hero.Velocity.x, run[3], 0.01)
      assert(hero.Ground.grounded)
    end
    release(run[1])
  end
end)

test("a jump that peaks inside a one-way platform falls back, and a full one lands", function()
  local hero = stage.hero()
  local shelf = stage.spawn("Platform", 0, -130, { Collider = { width = 200, one_way = true } })
  stage.tap("jump")
  stage.rise(hero)
  expect_near(hero.Position.y, -140, 10, "his middle is in the platform")
  stage.land(hero)
  expect_equal(hero.Ground.entity, world:find("floor"))
  press("jump")
  step(1)
  stage.land(hero)
  expect_equal(hero.Ground.entity, shelf)
  expect_near(hero.Position.y, -180.45, 0.5)
end)

test("a baddy given Jump jumps on its own intent, not on the keys", function()
  local hero = stage.hero()
  local baddy = stage.spawn("Baddy", 1000, -18.45, { Jump = {} })
  step(5)
  stage.tap("jump")
  expect_equal({ stage.count("Jumped", hero), stage.count("Jumped", baddy) }, { 1, 0 })
  baddy.Intent.jump = true
  step(1)
  expect_equal(baddy.Animation.current, "jump")
  expect_near(stage.rise(baddy), 97, 2)
  expect_near(baddy.Velocity.x, -117, 0.01)
  step(60)
  expect_equal(stage.count("Jumped", baddy), 1)
end)
