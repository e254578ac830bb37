-- where.lua in plain tables. Each hall keeps a list, and each worker knows its place in that.
local ASKED, MOVED, STAFF = 100, 100, 100

local halls, workers = {}, {}

local function move_in(worker, hall)
  worker.home, worker.place = hall, #hall + 1
  hall[worker.place] = worker
end

local function move_out(worker)
  local hall = worker.home
  local last = hall[#hall]
  hall[worker.place], last.place = last, worker.place
  hall[#hall] = nil
end

return {
  start = function()
    for i = 1, world.Bench.entities // STAFF do
      halls[i] = {}
    end
    for i = 1, world.Bench.entities do
      workers[i] = {}
      move_in(workers[i], halls[math.random(#halls)])
    end
  end,
  update = function()
    for _ = 1, MOVED do
      local worker = workers[math.random(#workers)]
      move_out(worker)
      move_in(worker, halls[math.random(#halls)])
    end
    local found = 0
    for i = 1, ASKED do
      local hall = halls[i]
      for at = 1, #hall do
        found = found + (hall[at] and i)
      end
    end
    world.Bench.touched = world.Bench.touched + found
  end,
}
