-- Points spread evenly, at one density for any count: about eight lie within RADIUS of each.
local points = { RADIUS = 32.0 }

---@param count integer
---@return number[] xs, number[] ys
function points.scatter(count)
  local side, xs, ys = 20 * math.sqrt(count), {}, {}
  for i = 1, count do
    xs[i], ys[i] = math.random() * side, math.random() * side
  end
  return xs, ys
end

return points
