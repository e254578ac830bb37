-- Waves of enemies, which arrive a flock a tick so that no frame is late.
local vec = require("vec")

local NEAREST_ORBIT, FARTHEST_ORBIT = 200, 900
local OUT_OF_SIGHT = 820
local FLOCK_RADIUS = 70

local ENEMY = aspect({ "Enemy" })

---@param kind string
---@param size integer
local function spawn_flock(kind, size)
  local player = assert(world:find("player"))
  local orbit = math.random(NEAREST_ORBIT, FARTHEST_ORBIT)
  local x, y = vec.polar(math.random(360), OUT_OF_SIGHT + orbit / 4)
  local swirl = math.random() < 0.75 and 1 or -1
  local haste = 1 + world.Waves.haste * (world.Wave.number - 1)
  for _ = 1, size do
    local dx, dy = vec.polar(math.random() * 360, math.random() * FLOCK_RADIUS)
    world:spawn(kind, {
      with = { haste = haste },
      Position = { x = player.Position.x + x + dx, y = player.Position.y + y + dy },
      Chase = { orbit = orbit + dx / 2, swirl = swirl },
    })
  end
end

---@type System
local begin_wave = {
  name = "begin_wave",
  when = function()
    return world.Wave.number == 0 or world.time >= world.Wave.began_at + world.Waves.seconds
  end,
  update = function()
    local wave = world.Wave
    wave.number = wave.number + 1
    wave.began_at = world.time
    sound.play(world.Sounds.wave, { volume = 0.5 })
    wave.to_come = math.max(world.Waves.size - world:count(ENEMY), 0)
  end,
}

---@type System
local arrive = {
  name = "arrive",
  when = function()
    return world.Wave.to_come > 0 and #world.Waves.flocks > 0
  end,
  update = function()
    local wave, flocks = world.Wave, world.Waves.flocks
    wave.flock = wave.flock % #flocks + 1
    local flock = flocks[wave.flock]
    if wave.number >= flock.from_wave then
      local size = math.min(flock.size, wave.to_come)
      spawn_flock(flock.kind, size)
      wave.to_come = wave.to_come - size
    end
  end,
}

---@type System[]
return { begin_wave, arrive }
