-- Usage: serve.lua MODULE WORK ENTITIES SYSTEMS. Each line of input is a number of ticks, answered
-- with the seconds that they took, or "tally", answered with the sums.
local tally = require("scenes.tally")

local tick, add_up = require(arg[1])(arg[2], tonumber(arg[3]))
local systems = tonumber(arg[4])

for line in io.lines() do
  if line == "tally" then
    local sums = tally.new()
    add_up(sums)
    print(tally.text(sums))
  else
    local started = os.clock()
    for _ = 1, tonumber(line) * systems do
      tick(1 / 60)
    end
    print(os.clock() - started)
  end
  io.stdout:flush()
end
