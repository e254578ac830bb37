return {
  {
    name = "ignite",
    aspect = { "Position" },
    ---@param e Entity
    each = function(e)
      e:add("Burning")
    end,
  },
  {
    name = "douse",
    aspect = { "Burning" },
    update = function()
      world.Bench.touched = world.Bench.touched + world:count({ "Burning" })
    end,
    ---@param e Entity
    each = function(e)
      e:remove("Burning")
    end,
  },
}
