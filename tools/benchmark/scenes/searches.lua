-- Thirty systems that each search once, in a world where one entity moves.
local function populate()
  local side = math.sqrt(world.Bench.entities) * 10
  for i = 1, world.Bench.entities do
    local e = world:spawn({ Position = { x = math.random() * side, y = math.random() * side } })
    if i <= world.Bench.tagged then
      e:add("Tagged")
    end
  end
end

local function search()
  local bench = world.Bench
  if bench.tagged == 0 then
    bench.found = bench.found + #world:near(500, 500, 20)
    return
  end
  for i = 1, 20 do
    assert(world:nearest(i * 50, 500, math.huge, { "Tagged" }))
  end
end

---@type System[]
local systems = { { name = "populate", start = populate } }
for i = 1, 30 do
  systems[i + 1] = { name = "search" .. i, update = search }
end
return systems
