-- Bodies slide along tiles of mixed kinds, whose shapes meet at a seam every cell or two.
scene("with_physics.yaml")

local LEFT, TOP = -100.5, 37
local FULL_TILES = { 1, 2, 5 }

local function lay(from_column, from_row, to_column, to_row)
  for row = from_row, to_row do
    for column = from_column, to_column do
      tilemap.set(world:find("level/Walls"), column, row, FULL_TILES[math.random(#FULL_TILES)])
    end
  end
end

for _, prefab in ipairs({ "Box", "Ball" }) do
  for _, speed in ipairs({ 40, -173, 600 }) do
    test(("a %s keeps a speed of %d along a floor"):format(prefab, speed), function()
      lay(1, 20, 70, 21)
      local at = { x = LEFT + (speed > 0 and 200 or 1100), y = TOP + 19 * 16 - 8 }
      local e = world:spawn(prefab, { Position = at })
      step(30)
      local height = e.Position.y
      e.Velocity.x = speed
      for _ = 1, math.min(900 * 60 // math.abs(speed), 400) do
        step()
        expect_near({ e.Velocity.x, e.Position.y }, { speed, height }, 0.2)
        expect_equal(#physics.contacts(e), 1)
      end
    end)
  end

  test(("a %s that is pushed at a wall falls freely down it"):format(prefab), function()
    lay(17, 1, 18, 36)
    local e = world:spawn(prefab, { Position = { x = LEFT + 16 * 16 - 7, y = TOP + 8 } })
    local free = world:spawn(prefab, { Position = { x = LEFT, y = TOP + 8 } })
    for _ = 1, 100 do
      e.Velocity.x = 200
      step()
      expect_near(e.Position.y, free.Position.y, 0.5)
    end
    assert(e.Position.x < LEFT + 16 * 16 and e.Position.y > TOP + 300)
  end)
end

test("a fast body doesn't pass through tiles that nothing has been near", function()
  lay(60, 1, 60, 36)
  local e = world:spawn("Ball", { Position = { x = LEFT, y = TOP + 20 }, Velocity = { x = 5000 } })
  step(30)
  expect_near(e.Position.x, LEFT + 59 * 16 - 7, 2)
end)

test("contacts stay true while tiles come and go, and two restores run alike", function()
  local function play()
    for tick = 1, 300 do
      local tile = math.random(0, 1) * math.random(5)
      tilemap.set(world:find("level/Walls"), math.random(2, 39), math.random(8, 19), tile)
      step()
      assert(tick % 100 ~= 0 or reload())
    end
    step(600)
    return hash()
  end
  lay(1, 20, 40, 22)
  lay(1, 1, 1, 19)
  lay(40, 1, 40, 19)
  for i = 1, 30 do
    world:spawn(i % 2 == 0 and "Box" or "Ball", {
      Position = { x = LEFT + 20 + i * 19, y = TOP + 60 },
      Collider = { friction = 1 },
      Body = { damping = 1 },
      Touching = {},
    })
  end
  play()
  local changes = 0
  for e in world:each({ "Touching" }) do
    local touches = false
    for _, contact in ipairs(physics.contacts(e)) do
      touches = touches or contact.other.name == "Walls"
    end
    expect_equal(e.Touching.now, touches)
    changes = changes + e.Touching.times
  end
  assert(changes > 60)
  save("tiles.yaml")
  restore("tiles.yaml")
  local first = play()
  restore("tiles.yaml")
  expect_equal(play(), first)
end)
