-- Worlds of still colliders, for still.c.
local still = {}

---A square level with a ball that bounces on it. One tile in ten is a sensor.
---@param count integer
function still.level(count)
  local level = world:spawn({ Position = {} })
  local side = math.floor(math.sqrt(count))
  world:spawn("Ball", { Position = { x = 64 } })
  for i = 0, count - 1 do
    local tile = world:spawn("Tile", {
      Offset = { x = i % side * 32, y = i // side * 32 },
      Collider = { sensor = i % 10 == 9 },
    })
    tile.parent = level
  end
end

---@param count integer
function still.heap(count)
  for _ = 1, count do
    world:spawn("Slab")
  end
end

---A heap with a body at rest on it. One that moves costs Box2D the square of its contacts.
---@param count integer
function still.topped(count)
  still.heap(count)
  world:spawn("Crate", { Position = { y = -32.45 } })
end

---Crates that fall asleep, half on slabs and half on joints, and a ball that bounces.
---@param count integer
function still.sleepers(count)
  world:spawn("Slab", { Position = { x = -100 } })
  world:spawn("Ball", { Position = { x = -100 } })
  for i = 0, count - 1 do
    local x, y = i % 200 * 50, i // 200 * 100
    local slab = world:spawn("Slab", { Position = { x = x, y = y } })
    local crate = world:spawn("Crate", { Position = { x = x, y = y - 32.5 } })
    if i % 2 == 0 then
      crate:add("Joint", { other = slab })
    end
  end
end

---@param at_once boolean Each shot is pushed before the next is spawned.
function still.volley(at_once)
  local shots = {}
  for i = 1, 100 do
    shots[i] = world:spawn("Shot", { Position = { x = i * 20, y = -500 } })
    if at_once then
      physics.impulse(shots[i], 1, 1)
    end
  end
  for i = 1, at_once and 0 or #shots do
    physics.impulse(shots[i], 1, 1)
  end
  for _, shot in ipairs(shots) do
    shot:destroy()
  end
end

return still
