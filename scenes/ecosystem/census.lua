-- A line of CSV each second. With no aspect, this system also hears events whose target is dead.
return {
  phase = "late",
  every = 1,
  start = function()
    print("tick,grass,rabbits,foxes,eaten,starved")
  end,
  on = {
    ---@param event {cause: "eaten"|"starved"}
    Died = function(_, event)
      world.Toll[event.cause] = world.Toll[event.cause] + 1
    end,
  },
  update = function()
    local toll = world.Toll
    print(table.concat({
      world.tick,
      world:count({ "Plant" }),
      world:count({ "Grazer" }),
      world:count({ "Hunter" }),
      toll.eaten,
      toll.starved,
    }, ","))
    toll.eaten, toll.starved = 0, 0
  end,
}
