-- The sums that show two contenders to have done the same work. See Sum in bench.h.
local tally = {}

local abs, max = math.abs, math.max
local STILL = { x = 0, y = 0 }

---@alias Sums table<string, number>

---@return Sums
function tally.new()
  return { entities = 0, touched = 0, x = 0, y = 0, speed = 0, life = 0 }
end

---@param sums Sums
function tally.add(sums, x, y, vx, vy, life)
  sums.entities = sums.entities + 1
  sums.x = sums.x + max(vx, 0) / (1 + abs(x)) ^ 2
  sums.y = sums.y + max(vy, 0) * abs(y)
  sums.speed = sums.speed + abs(vx) + abs(vy)
  sums.life = sums.life + life
end

---@param sums Sums
---@param e Entity|table
function tally.add_entity(sums, e)
  if not e.Burning then
    local p, v = e.Position, e.Velocity or STILL
    tally.add(sums, p.x, p.y, v.x, v.y, e.Life.t)
  end
end

---@param sums Sums
---@return string lines
function tally.text(sums)
  return table.concat({ sums.entities, sums.touched, sums.x, sums.y, sums.speed, sums.life }, "\n")
end

---@return string lines The sums of the running Tessera world.
function tally.of_world()
  local sums = tally.new()
  sums.touched = world.Bench.touched
  for e in world:each({ "Position" }) do
    tally.add_entity(sums, e)
  end
  return tally.text(sums)
end

---@return integer sum Of the bits of every particle's fields, which shows any change in rounding.
function tally.bits_of_world()
  local sum = 0
  for e in world:each({ "Position" }) do
    local p, v = e.Position, e.Velocity
    for _, field in ipairs({ p.x, p.y, v.x, v.y, e.Life.t }) do
      sum = sum + string.unpack("I4", string.pack("f", field))
    end
  end
  return sum
end

return tally
