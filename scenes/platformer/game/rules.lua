local SLOT = "checkpoint"
local CURTAIN_SECONDS = 0.8
local WATER_DEPTH = 72 -- Pixels above the bottom of the level.

local function save()
  world.Journey.saved = true
  world:save(SLOT)
end

local function go_back()
  for _, slot in ipairs(world:saves()) do
    if slot == SLOT then
      world:restore(SLOT)
      return
    end
  end
  world:restart()
end

---Takes the controls away, and lets the curtain fall.
---@param hero Entity
---@param stage "lost"|"leaving"
---@param noise string
local function stop_play(hero, stage, noise)
  if world.Level.stage == "playing" then
    world.Level.stage, world.Level.stage_began = stage, world.time
    hero:remove("Controls")
    hero:remove("Hurtable")
    hero.Intent.x, hero.Intent.y = 0, 0
    sound.play(noise)
    world:emit("CurtainFell", {}, CURTAIN_SECONDS)
  end
end

local function move_on()
  local level = world.Level
  if level.stage == "lost" and world.Journey.saved then
    go_back()
  elseif level.stage == "lost" then
    world:restart()
  elseif level.next ~= "" then
    world:switch(level.next, { keep = { "Purse", "Journey" } })
  else
    level.stage, level.stage_began = "ended", world.time
  end
end

local function read_menu_keys()
  if world.Level.stage == "ended" then
    if input.pressed("confirm") then
      world:switch("scene.yaml")
    end
  elseif input.pressed("retry") then
    go_back()
  elseif input.pressed("pause") then
    world.paused = not world.paused
    sound.play("sounds/pause.wav")
  end
end

---@param flag Entity
---@param entered Event.Entered
local function raise_flag(flag, entered)
  if world.Level.stage == "playing" then
    flag:remove("Checkpoint")
    flag.Animation.current = "flying"
    entered.other.Hearts.left = entered.other.Hearts.most
    world:spawn("Sparkle", { Position = { x = flag.Position.x, y = flag.Position.y - 60 } })
    sound.play("sounds/checkpoint.wav")
    save()
  end
end

---@type System[]
return {
  { name = "menu", phase = "input", while_paused = true, update = read_menu_keys },
  {
    name = "journey",
    phase = "late",
    start = function()
      if world.Journey.seconds > 0 then
        save()
      end
    end,
    on = { CurtainFell = move_on },
    update = function(dt)
      if world.Level.stage == "playing" then
        world.Journey.seconds = world.Journey.seconds + dt
      end
    end,
  },
  {
    name = "dangers",
    phase = "late",
    aspect = { "Hearts", "Position", "Intent" },
    on = {
      TookDamage = function(hero)
        hero.Hearts.left = hero.Hearts.left - 1
      end,
    },
    each = function(hero)
      if hero.Position.y > world.Level.height - WATER_DEPTH then
        stop_play(hero, "lost", "sounds/splash.wav")
      elseif hero.Hearts.left <= 0 then
        stop_play(hero, "lost", "")
      end
    end,
  },
  { name = "flags", phase = "late", aspect = { "Checkpoint" }, on = { Entered = raise_flag } },
  {
    name = "exits",
    phase = "late",
    aspect = { "Exit" },
    on = {
      Entered = function(_, entered)
        stop_play(entered.other, "leaving", "sounds/fanfare.wav")
      end,
    },
  },
  {
    name = "prizes",
    phase = "late",
    aspect = { "Reward", "Animation" },
    on = {
      Rewarded = function(box)
        world.Purse.coins = world.Purse.coins + 1
        box.Animation.current = box.Reward.count > 0 and "full" or "empty"
      end,
    },
  },
}
