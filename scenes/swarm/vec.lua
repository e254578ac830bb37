-- Arithmetic on pairs of numbers. It makes no tables, so kernels can inline it.
local vec = {}

---The direction of x, y at a length of 1, and its length. Zero stays zero.
---@param x number
---@param y number
---@return number x, number y, number length
function vec.unit(x, y)
  local length = math.sqrt(x * x + y * y)
  local scale = 1 / math.max(length, 1e-9)
  return x * scale, y * scale, length
end

---@param from Component.Position
---@param to Component.Position
---@return number x, number y, number distance
function vec.towards(from, to)
  return vec.unit(to.x - from.x, to.y - from.y)
end

---@param degrees number
---@param length number
---@return number x, number y
function vec.polar(degrees, length)
  return math.cos(math.rad(degrees)) * length, math.sin(math.rad(degrees)) * length
end

---@param x number
---@param y number
---@return number degrees
function vec.angle(x, y)
  return math.deg(math.atan(y, x))
end

---Moves a velocity a share of the way to x, y.
---@param velocity Component.Velocity
---@param x number
---@param y number
---@param share number
function vec.ease(velocity, x, y, share)
  velocity.x = velocity.x + (x - velocity.x) * share
  velocity.y = velocity.y + (y - velocity.y) * share
end

return vec
