local stage = require("stage")

local KIT = "../../../scenes/platformer/kit"

-- Each says whether the hero shows that ability. None relies on another.
local TRIALS = {
  Walk = function(hero)
    press("right")
    step(20)
    release("right")
    return hero.Position.x > 100
  end,
  Jump = function(hero)
    stage.tap("jump")
    step(5)
    return hero.Position.y < -80
  end,
  Duck = function(hero)
    press("down")
    step(2)
    release("down")
    return hero.Animation.current == "duck"
  end,
  Stomp = function(hero)
    local baddy = stage.still_baddy(0)
    stage.place(hero, 0, -200)
    step(50)
    local died = not baddy:alive()
    baddy:destroy()
    return died
  end,
  Hurtable = function(hero)
    local baddy = stage.still_baddy(38)
    step(10)
    baddy:destroy()
    return hero.Position.x < -50
  end,
}

local function expect_abilities(hero, missing)
  for ability, trial in pairs(TRIALS) do
    stage.place(hero, 0, -30.45)
    step(65)
    expect_equal(trial(hero), ability ~= missing, ability)
  end
end

for ability in pairs(TRIALS) do
  test("without " .. ability .. " the rest still work", function()
    edit("scene.yaml", "prefab: Hero,", "prefab: Hero, without: [" .. ability .. "],")
    reload()
    expect_abilities(stage.hero(), ability)
  end)
end

test("losing Walk in mid-stride doesn't leave him sliding", function()
  local hero = stage.hero()
  press("right")
  step(10)
  hero:remove("Walk")
  step(20)
  expect_near(hero.Velocity.x, 0, 0.01)
end)

local function include(extra)
  edit("scene.yaml", KIT .. "]", KIT .. ", " .. KIT .. "/../extras/" .. extra .. ".yaml]")
  reload()
end

local function exclude(extra)
  edit("scene.yaml", ", " .. KIT .. "/../extras/" .. extra .. ".yaml]", "]")
  reload()
end

local function copy(value)
  if type(value) ~= "userdata" or value == world:find("floor") then
    return value
  end
  local fields = {}
  for key, field in pairs(value) do
    fields[key] = copy(field)
  end
  return fields
end

-- Every field of the hero at rest, but for where he is and how long he has idled.
local function portrait(hero)
  step(90)
  local components = {}
  local names = [[Velocity Body Collider Intent Ground Claims Team Shape Sprite Animation
    Player Controls Walk Jump Duck Stomp Hurtable]]
  for name in names:gmatch("%a+") do
    components[name] = copy(assert(hero[name], name))
  end
  components.Animation.elapsed = nil
  return components
end

local function ladder()
  return stage.spawn("Ladder", 0, -150, { Collider = { height = 300 } })
end

test("a ladder joins a running game, is climbed, and leaves no trace though he is on it", function()
  local hero = stage.hero()
  local before = portrait(hero)
  include("ladder")
  local rungs = ladder()
  press("up")
  step(30)
  release("up")
  expect_near(hero.Position.y, -150.45, 0.5)
  step(30)
  expect_near(hero.Position.y, -150.45, 0.5)
  expect_equal(hero.Animation.playing, "climb")

  rungs:destroy()
  exclude("ladder")
  expect_error(function()
    return hero.Climb
  end, "Climb")
  expect_equal(portrait(hero), before)
  expect_abilities(hero)
end)

test("a double jump joins a running game, is used, and leaves no trace", function()
  local hero = stage.hero()
  local before = portrait(hero)
  include("double_jump")
  for landing = 1, 2 do
    for _, height in ipairs({ 97, 78 }) do
      stage.tap("jump")
      expect_near(stage.rise(hero), height, 2)
    end
    stage.tap("jump")
    expect_equal(stage.count("Jumped", hero), landing * 2)
    stage.land(hero)
  end

  exclude("double_jump")
  expect_equal(portrait(hero), before)
  stage.tap("jump")
  step(12)
  stage.tap("jump")
  expect_equal(stage.count("Jumped", hero), 5)
  expect_abilities(hero)
end)

local function climbing_hero()
  local hero = stage.hero()
  include("ladder")
  ladder()
  press("up")
  step(20)
  assert(hero.Climb.holding)
  return hero
end

test("the kit's abilities work beside both extras", function()
  include("ladder")
  edit("scene.yaml", "ladder.yaml]", "ladder.yaml, " .. KIT .. "/../extras/double_jump.yaml]")
  reload()
  expect_abilities(stage.hero())
end)

test("he climbs through a one-way platform and stands on it", function()
  local hero = climbing_hero()
  local top = stage.spawn("Platform", 0, -280, { Collider = { one_way = true } })
  step(90)
  expect_equal({ hero.Ground.entity, hero.Animation.current }, { top, "idle" })
end)

test("he climbs down to the ground and lets go", function()
  local hero = climbing_hero()
  release("up")
  press("down")
  step(5)
  expect_near(hero.Velocity.y, 240, 0.01)
  step(30)
  expect_equal({ hero.Climb.holding, hero.Animation.current }, { false, "duck" })
end)

test("he leaps off a ladder", function()
  local hero = climbing_hero()
  stage.tap("jump")
  step(3)
  assert(not hero.Climb.holding and hero.Velocity.y < -500)
  expect_equal(stage.count("Jumped", hero), 1)
end)

test("being hurt knocks him off a ladder", function()
  local hero = climbing_hero()
  stage.spawn("Missile", 30, hero.Position.y)
  step(5)
  expect_equal({ hero.Climb.holding, hero.Animation.current }, { false, "hurt" })
  expect_near(hero.Velocity.x, -540, 0.01)
end)

test("a game's own climb clip is used, and kept", function()
  local hero = stage.hero()
  hero.Animation.clips.climb = { frames = { 7 } }
  climbing_hero()
  expect_equal(hero.Sprite.frame, 7)
  stage.tap("jump")
  step(3)
  assert(hero.Animation.clips.climb)
end)
