-- Walking, and the one button that talks, opens and swings.
local bag = require("bag")
local common = require("common")

local SWING_SECONDS, ARM, BERRY_CHANCE, EASING_STEPS = 0.22, 42, 0.25, 5
local FACINGS = {
  right = { x = 1, y = 0, angle = 0, clip = "side" },
  down = { x = 0, y = 1, angle = 90, clip = "down" },
  left = { x = -1, y = 0, angle = 180, clip = "side" },
  up = { x = 0, y = -1, angle = 270, clip = "up" },
}

---@param x number
---@param y number
local function cut_bush(x, y)
  local walls = assert(world:find("level/Walls"))
  local column, row = tilemap.cell(walls, x, y)
  local tile = tilemap.get(walls, column, row)
  if tile ~= 0 and tilemap.properties(walls, tile).class == "bush" then
    tilemap.set(walls, column, row, 0)
    x, y = tilemap.center(walls, column, row)
    common.puff(x, y)
    sound.play("sounds/puff.wav", { volume = 0.6 })
    if math.random() < BERRY_CHANCE then
      world:spawn("Berries", { Position = { x = x, y = y } })
    end
  end
end

---@param hero Entity
---@param weapon Component.Weapon
local function swing(hero, weapon)
  local at, facing = hero.Position, FACINGS[hero.Player.facing]
  hero.Player.swinging_for = SWING_SECONDS
  local grip = { x = at.x, y = at.y - 6, angle = facing.angle }
  world:spawn("Slash", { Position = grip }):emit("Expired", {}, 0.16)
  sound.play("sounds/swing.wav", { volume = 0.6 })
  for enemy in world:each({ "Hunter" }) do
    local x, y, distance = common.unit(enemy.Position.x - at.x, enemy.Position.y - at.y)
    local gap, ahead = distance - enemy.Walker.size / 2, x * facing.x + y * facing.y > 0.2
    if gap < (ahead and weapon.reach or 0) then
      enemy:emit("Hit", { damage = weapon.damage, from_x = at.x, from_y = at.y })
    end
  end
  cut_bush(at.x + facing.x * constants.cell, at.y + facing.y * constants.cell)
end

---@param hero Entity
---@return Entity?
local function within_reach(hero)
  local at, facing = hero.Position, FACINGS[hero.Player.facing]
  return world:nearest(at.x + facing.x * ARM, at.y + facing.y * ARM, ARM, { "Usable" })
end

---On a diagonal the hero keeps facing as he was, if that is one of the two ways.
---@param player Component.Player
---@param x number
---@param y number
local function turn(player, x, y)
  local facing = FACINGS[player.facing]
  if x * facing.x + y * facing.y > 0.6 then
    return
  elseif math.abs(x) > math.abs(y) then
    player.facing = x > 0 and "right" or "left"
  else
    player.facing = y > 0 and "down" or "up"
  end
end

---A hero who meets the very edge of a wall is eased round it, so that gaps are easy to enter.
---@param hero Entity
---@param dx number
---@param dy number
local function walk(hero, dx, dy)
  local at, size = hero.Position, hero.Walker.size
  local from_x, from_y = at.x, at.y
  common.slide(hero, dx, dy)
  if at.x ~= from_x or at.y ~= from_y then
    return
  end
  for side = -EASING_STEPS, EASING_STEPS, 2 * EASING_STEPS do
    local x, y = tilemap.move(at.x, at.y, size, size, side * dy, side * dx)
    local _, _, normal_x, normal_y = tilemap.move(x, y, size, size, dx, dy)
    if normal_x == 0 and normal_y == 0 then
      common.slide(hero, side * dy / EASING_STEPS, side * dx / EASING_STEPS)
      return
    end
  end
end

---@param hero Entity
---@param dt number
---@return boolean # Whether he walked.
local function control(hero, dt)
  local player = hero.Player
  player.swinging_for = math.max(player.swinging_for - dt, 0)
  if player.swinging_for > 0 then
    return false
  end
  local x, y, tilt = common.unit(input.axis("left", "right"), input.axis("up", "down"))
  if tilt > 0 then
    turn(player, x, y)
    local step = hero.Walker.speed * math.min(tilt, 1) * dt
    walk(hero, x * step, y * step)
  end
  player.target = within_reach(hero)
  if input.pressed("act") then
    local weapon = bag.weapon()
    if player.target then
      player.target:emit("Used")
    elseif weapon then
      swing(hero, weapon)
    end
  end
  return tilt > 0
end

---@type System
return {
  aspect = { "Player" },
  each = function(hero, dt)
    local walked = common.playing() and control(hero, dt)
    local facing = hero.Player.facing
    hero.Animation.current = (walked and "walk_" or "stand_") .. FACINGS[facing].clip
    hero.Sprite.flip = facing == "left"
  end,
}
