-- Things on the ground, chests and locks.
local bag = require("bag")
local common = require("common")

local GRASP = 33

local function pick_up()
  local at = common.hero().Position
  for _, e in ipairs(world:near(at.x, at.y, GRASP, { "Item" })) do
    bag.give(assert(e.prefab))
    e:destroy()
  end
end

---@param chest Entity
local function open(chest)
  local item, at = assert(chest.Container.item), chest.Position
  bag.give(item)
  chest.Animation.current = "open"
  chest:remove("Usable")
  local prize = world:spawn({ Position = at, Sprite = world:prefab(item).Sprite })
  prize.Sprite.layer = 1
  prize:tween("Position.y", at.y - 54, 0.5, { ease = "out" })
  prize:tween("Sprite.alpha", 0, 0.3, { delay = 0.8, on_done = "Expired" })
end

---@param gate Entity
local function unlock(gate)
  local key = assert(gate.Lock.key)
  if bag.take(key) then
    sound.play("sounds/gate.wav")
    common.shake(6)
    common.puff(gate.Position.x, gate.Position.y)
    gate:destroy()
  else
    common.say("", { ("Locked. It needs the %s."):format(world:prefab(key).Item.title:lower()) })
  end
end

---@type System[]
return {
  { name = "pick_up", when = common.playing, update = pick_up },
  { name = "chests", aspect = { "Container" }, on = { Used = open } },
  { name = "locks", aspect = { "Lock" }, on = { Used = unlock } },
}
