-- The cutscene. Delayed events are its script and tweens its movement, so it can be saved,
-- rewound and edited half-way like anything else.
local bag = require("bag")
local common = require("common")

---@param beacon Entity
local function begin(beacon)
  local fuel = assert(beacon.Hearth.fuel)
  if not bag.take(fuel) then
    common.say("", { "The beacon is cold." })
    return
  end
  world.Game.mode = "cutscene"
  world:tween("Music.volume", 0, 1)
  world:tween("Screen.bars", 1, 0.6, { ease = "out" })

  local bowl, camera = assert(beacon:child("flame")).Position, assert(world:find("camera"))
  camera:remove("Follow")
  camera:tween("Position.x", bowl.x, 1.5, { ease = "in_out" })
  camera:tween("Position.y", bowl.y + 30, 1.5, { ease = "in_out" })

  local ember = world:spawn(fuel, { Position = common.hero().Position, Sprite = { layer = 1 } })
  assert(ember:child("shadow")):destroy()
  ember:tween("Position.x", bowl.x, 1.6, { ease = "in_out" })
  ember:tween("Position.y", bowl.y - 72, 1.6, { ease = "out" })
  ember:tween("Sprite.offset_y", 60, 0.3, { ease = "in", delay = 1.7, on_done = "Expired" })

  beacon:emit("Kindled", {}, 2)
  beacon:emit("Dawned", {}, 3.2)
  beacon:emit("Ended", {}, 6.5)
end

---@param beacon Entity
local function kindle(beacon)
  local flame = assert(beacon:child("flame"))
  flame.enabled = true
  flame:tween("Sprite.scale_x", 2, 0.4, { ease = "out" })
  flame:tween("Sprite.scale_y", 2, 0.7, { ease = "out" })
  flame:tween("Light.radius", 170, 1, { ease = "out" })
  common.shake(12)
  sound.play("sounds/blaze.wav")
end

local function dawn()
  world:tween("Screen.gloom", "#ffd88010", 2.5, { ease = "in_out" })
  world:tween("Music.volume", 0.6, 2, { delay = 1.5 })
  sound.play("sounds/fanfare.wav")
end

local function finish()
  world.Game.mode = "ended"
  world:tween("Screen.bars", 0, 0.6, { ease = "in" })
end

---@type System
return {
  aspect = { "Hearth" },
  on = { Used = begin, Kindled = kindle, Dawned = dawn, Ended = finish },
}
