-- math.random as a Tessera world with the default seed has it (src/base/random.c), for Lua 5.4 and
-- LuaJIT. With it a twin draws the numbers that its program does:
--     lua5.4 -e 'dofile "baselines/world_random.lua"' programs/boids/twin.lua
-- luacheck: ignore 122

-- LuaJIT has 64-bit integers only as C data, and can't parse the operators on bits.
local has_ffi, ffi = pcall(require, "ffi")
local ONE = has_ffi and ffi.new("uint64_t", 1) or 1
local bit = has_ffi and require("bit") or load([[return {
  band = function(a, b) return a & b end,
  bxor = function(a, b) return a ~ b end,
  lshift = function(a, n) return a << n end,
  rshift = function(a, n) return a >> n end,
  rol = function(a, n) return a << n | a >> 64 - n end,
}]])()
local band, bxor, lshift, rshift, rol = bit.band, bit.bxor, bit.lshift, bit.rshift, bit.rol

---@param high integer
---@param low integer
local function word(high, low)
  return lshift(ONE * high, 32) + low
end

local state, seed = {}, ONE
for i = 1, 4 do
  seed = seed + word(0x9e3779b9, 0x7f4a7c15)
  local mixed = bxor(seed, rshift(seed, 30)) * word(0xbf58476d, 0x1ce4e5b9)
  mixed = bxor(mixed, rshift(mixed, 27)) * word(0x94d049bb, 0x133111eb)
  state[i] = bxor(mixed, rshift(mixed, 31))
end

local function draw()
  local a, b = state[1], state[2]
  local even, odd = bxor(a, state[3]), bxor(b, state[4])
  state = { bxor(a, odd), bxor(b, even), bxor(even, lshift(b, 17)), rol(odd, 45) }
  return rol(b * 5, 7) * 9
end

---@param least? integer
---@param most? integer
---@return number
function math.random(least, most)
  if not least then
    return tonumber(rshift(draw(), 11)) * 2 ^ -53
  end
  if not most then
    least, most = 1, least
  end
  local mask = 1
  while mask < most - least do
    mask = mask * 2 + 1
  end
  local drawn
  repeat
    drawn = tonumber(band(draw(), mask))
  until drawn <= most - least
  return least + drawn
end
