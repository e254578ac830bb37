-- Everything moves, and is then visited from top to bottom.
local rank, sum = 0, 0

return {
  {
    name = "move",
    aspect = { "Spot" },
    start = function()
      for _ = 1, world.Bench.entities do
        local y = math.random() * 1000
        world:spawn({ Spot = { y = y, speed = math.random() * 200 - 100 } })
      end
    end,
    each = function(e, dt)
      e.Spot.y = e.Spot.y + e.Spot.speed * dt
    end,
  },
  {
    name = "rank",
    aspect = { "Spot" },
    order_by = "Spot.y",
    each = function(e)
      rank = rank + 1
      sum = sum + (e.Spot.speed > 0 and rank or 0)
    end,
  },
  {
    name = "report",
    update = function()
      world.Bench.touched, rank = sum, 0
    end,
  },
}
