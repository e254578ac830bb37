-- Grass sprouts on bare ground.
return {
  every = 0.25,
  ---@param dt number
  update = function(dt)
    local meadow = world.Meadow
    for _ = world:count({ "Plant" }) + 1, meadow.room do
      if math.random() < meadow.growth * dt then
        world:spawn("Grass")
      end
    end
  end,
}
