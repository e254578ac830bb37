return {
  aspect = { "Life" },
  update = function()
    for _ = 1, world.Bench.entities do
      world:spawn("Particle")
    end
    world.Bench.touched = world.Bench.touched + world:count({ "Life" })
  end,
  ---@param e Entity
  each = function(e)
    e:destroy()
  end,
}
