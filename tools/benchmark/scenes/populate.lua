local emit = require("emit")

return {
  start = function()
    for i = 0, world.Bench.entities - 1 do
      emit(i)
    end
  end,
}
