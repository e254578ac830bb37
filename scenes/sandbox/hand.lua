-- What the mouse does: drag, blast and drop.

local loose = aspect { "Body", "Velocity" }
local BLAST_SECONDS = 0.3

---@param x number
---@param y number
---@return Entity?
local function loose_thing_at(x, y)
  for _, e in ipairs(physics.overlap(x, y, { radius = 6 })) do
    if loose:matches(e) then
      return e
    end
  end
end

---@param x number
---@param y number
local function blast(x, y)
  local hand = world.Hand
  for _, e in ipairs(world:near(x, y, hand.reach, loose)) do
    local dx, dy = e.Position.x - x, e.Position.y - y
    local distance = math.max(math.sqrt(dx * dx + dy * dy), 1)
    local speed = hand.power * (1 - distance / hand.reach)
    e.Velocity.x = e.Velocity.x + dx / distance * speed
    e.Velocity.y = e.Velocity.y + dy / distance * speed
  end
  world:spawn { Position = { x = x, y = y }, Blast = {} }
end

local function use_hand()
  local hand = world.Hand
  local x, y = input.mouse()
  if input.pressed("grab") then
    hand.held = loose_thing_at(x, y)
  elseif not input.down("grab") then
    hand.held = nil
  end
  local held = hand.held
  if held then
    held.Velocity.x = (x - held.Position.x) * hand.grip
    held.Velocity.y = (y - held.Position.y) * hand.grip
    held.Velocity.spin = held.Velocity.spin * 0.9
  end
  if input.pressed("blast") then
    blast(x, y)
  end
  if input.pressed("drop") then
    world:spawn(math.random(2) == 1 and "Ball" or "Crate", { Position = { x = x, y = y } })
  end
end

return {
  { name = "hand", phase = "input", update = use_hand },
  {
    name = "fade",
    aspect = { "Blast" },
    added = function(e)
      e:tween("Blast.age", 1, BLAST_SECONDS, { on_done = "Faded" })
    end,
    on = {
      Faded = function(e)
        e:destroy()
      end,
    },
  },
}
