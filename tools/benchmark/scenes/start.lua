-- How entities start, for Tessera and the Lua baselines alike. race.c says the same in C.
local start = { LIFETIME_TICKS = 100 }

---@param i integer From zero. Those from `count` on are spawned while the world runs.
---@param count integer
---@param expires boolean Whether one life in a hundred should run out each tick.
---@return number x, number y, number vx, number vy, number life
function start.particle(i, count, expires)
  local life = 100.5
  if expires then
    life = (i < count and i % start.LIFETIME_TICKS + 0.5 or start.LIFETIME_TICKS - 0.5) / 60
  end
  return i * 0.5, i % 10 + 0.5, i % 13 - 6.5, i % 7 - 3.5, life
end

---@param count integer
---@return integer[] order The numbers from zero to `count - 1`.
function start.shuffled(count)
  local order, state = {}, 1
  for i = 1, count do
    state = state * 16807 % 2147483647
    local other = state % i + 1
    order[i] = order[other] or 0
    order[other] = i - 1
  end
  return order
end

return start
