-- Each tick 100 workers get new homes, and 100 halls list theirs. A hall has about 100 workers.
local ASKED, MOVED, STAFF = 100, 100, 100

---@type Entity[], Entity[]
local halls, workers = {}, {}

return {
  start = function()
    for i = 1, world.Bench.entities // STAFF do
      halls[i] = world:spawn({ Hall = {} })
    end
    for i = 1, world.Bench.entities do
      workers[i] = world:spawn({ Worker = { home = halls[math.random(#halls)] } })
    end
  end,
  update = function()
    for _ = 1, MOVED do
      local worker = workers[math.random(#workers)]
      worker.Worker.home = halls[math.random(#halls)]
    end
    local found = 0
    for i = 1, ASKED do
      for _ in ipairs(world:where("Worker.home", halls[i])) do
        found = found + i
      end
    end
    world.Bench.touched = world.Bench.touched + found
  end,
}
