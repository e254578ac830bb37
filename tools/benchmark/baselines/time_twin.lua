-- Usage: time_twin.lua FILE. After what the twin prints come the seconds that it took, from reading
-- its source to its last line.
local started = os.clock()
dofile(arg[1])
print(os.clock() - started)
