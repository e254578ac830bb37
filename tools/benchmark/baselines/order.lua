-- scenes/order.lua in plain tables: each tick collects the spots and sorts them.
dofile("baselines/world_random.lua")

local function is_higher(a, b)
  return a.y < b.y
end

return function(_, count)
  local spots, sum = {}, 0
  for i = 1, count do
    local y = math.random() * 1000
    spots[i] = { y = y, speed = math.random() * 200 - 100 }
  end

  local function tick(dt)
    local sorted = {}
    for i = 1, #spots do
      local spot = spots[i]
      spot.y = spot.y + spot.speed * dt
      sorted[i] = spot
    end
    table.sort(sorted, is_higher)
    for rank = 1, #sorted do
      sum = sum + (sorted[rank].speed > 0 and rank or 0)
    end
  end

  return tick, function(sums)
    sums.touched = sum
  end
end
