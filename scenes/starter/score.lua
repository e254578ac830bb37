-- Coins add to the score and turn up somewhere else. Being caught loses it.

local REACH = 25

---@type System[]
return {
  {
    name = "collect",
    aspect = { "Player", "Position" },
    on = {
      Caught = function()
        world.Score.points = 0
      end,
    },
    each = function(e)
      local score, window = world.Score, world.Window
      for _, coin in ipairs(world:near(e.Position.x, e.Position.y, REACH, { "Treasure" })) do
        score.points = score.points + coin.Treasure.points
        score.best = math.max(score.best, score.points)
        coin.Position.x = math.random(40, window.width - 40)
        coin.Position.y = math.random(40, window.height - 40)
      end
    end,
  },
  {
    name = "hud",
    phase = "draw",
    update = function()
      draw.screen(function()
        draw.text(("Score %d    Best %d"):format(world.Score.points, world.Score.best), 16, 12)
      end)
    end,
  },
}
