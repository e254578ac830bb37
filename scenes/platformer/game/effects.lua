-- Sounds and sparkles. They only listen to the kit's events, and change nothing in play.
local EARSHOT = 900
local HARD_LANDING = 500 -- Pixels a second.

---@param prefab string
---@param at {x: number, y: number}
local function puff(prefab, at)
  world:spawn(prefab, { Position = { x = at.x, y = at.y } })
end

---@type System[]
return {
  {
    name = "hero_effects",
    phase = "late",
    aspect = { "Player", "Position" },
    on = {
      Jumped = function()
        sound.play("sounds/jump.wav", { volume = 0.6 })
      end,
      ContactBegan = function(hero, contact)
        if not contact.sensor and contact.normal_y > 0.7 and contact.speed > HARD_LANDING then
          puff("Dust", hero.Position)
        end
      end,
      Collected = function(_, coin)
        sound.play("sounds/coin.wav", { volume = 0.6 })
        puff("Sparkle", { x = coin.x, y = coin.y })
      end,
      GaveDamage = function(hero)
        sound.play("sounds/stomp.wav")
        puff("Sparkle", { x = hero.Position.x, y = hero.Position.y + 30 })
      end,
      TookDamage = function()
        sound.play("sounds/hurt.wav")
      end,
      Teleported = function(hero)
        sound.play("sounds/warp.wav")
        puff("Sparkle", hero.Position)
      end,
    },
  },
  {
    name = "prop_effects",
    phase = "late",
    aspect = { "Position" },
    on = {
      Rewarded = function()
        sound.play("sounds/coin.wav", { volume = 0.6 })
      end,
      Fired = function(cannon)
        local hero = world:first({ "Player" })
        local distance = hero and math.abs(hero.Position.x - cannon.Position.x) or EARSHOT
        if distance < EARSHOT then
          sound.play("sounds/cannon.wav", { volume = 1 - distance / EARSHOT })
        end
      end,
    },
  },
  {
    name = "hints",
    phase = "late",
    aspect = { "Hint" },
    on = {
      Entered = function(sign)
        sign.Hint.shown = true
      end,
      Exited = function(sign)
        sign.Hint.shown = false
      end,
    },
  },
  {
    name = "missile_effects",
    phase = "late",
    aspect = { "Projectile", "Position" },
    removed = function(_, last)
      puff("Sparkle", last.Position)
    end,
  },
}
