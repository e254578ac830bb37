-- One entity in each hundred moves, and a system with `changed` counts those. While that system is
-- disabled, the moves are counted instead.
local SHARE = 100

---@type Entity[]
local particles = {}
local moves, visits = 0, 0

return {
  {
    name = "nudge",
    loaded = function()
      for e in world:each({ "Position" }) do
        particles[#particles + 1] = e
      end
    end,
    update = function()
      moves, visits = 0, 0
      for before = 0, #particles - SHARE, SHARE do
        local p = particles[before + math.random(SHARE)].Position
        p.x, p.y, moves = p.x + 1, p.y + 1, moves + 1
      end
    end,
  },
  {
    name = "notice",
    aspect = { "Position", "Velocity" },
    changed = { "Position.x", "Position.y" },
    each = function()
      visits = visits + 1
    end,
  },
  {
    name = "report",
    update = function()
      world.Bench.touched = world:system("notice").enabled and visits or moves
    end,
  },
}
