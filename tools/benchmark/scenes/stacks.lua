local HEIGHT = 10

return {
  start = function()
    for i = 0, world.Bench.entities - 1 do
      world:spawn("Box", { Position = { x = i // HEIGHT * 60, y = -15.45 - i % HEIGHT * 30.45 } })
    end
  end,
}
