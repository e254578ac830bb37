local common = require("common")

local ELBOW_ROOM, JOSTLE_SPEED = 36, 50

---Heads for the next cell on the way to the hero, or for the hero himself at the last.
---@param e Entity
local function plan(e)
  local hunter, at, prey = e.Hunter, e.Position, common.hero().Position
  local path = tilemap.path(at.x, at.y, prey.x, prey.y, {
    diagonal = true,
    max_distance = hunter.hunting and 2 * hunter.range or hunter.range,
    through = e.Walker.through,
  })
  hunter.hunting = path ~= nil
  if path then
    local goal = #path > 1 and path[1] or prey
    hunter.goal_x, hunter.goal_y = goal.x, goal.y
  end
end

---@param e Entity
---@return boolean
local function about_to_lunge(e)
  local lunge = e.Lunge
  return lunge ~= nil and lunge.waited > lunge.every - lunge.warning
end

---@param e Entity
---@param dt number
local function hunt(e, dt)
  local hunter, at, hero = e.Hunter, e.Position, common.hero()
  if not hunter.hunting or e.Health.safe_for > 0 then
    return
  end
  local _, _, gap = common.unit(hero.Position.x - at.x, hero.Position.y - at.y)
  if gap < (e.Walker.size + hero.Walker.size) / 2 then
    hero:emit("Hit", { damage = hunter.damage, from_x = at.x, from_y = at.y })
  elseif not about_to_lunge(e) then
    local x, y, distance = common.unit(hunter.goal_x - at.x, hunter.goal_y - at.y)
    local step = math.min(e.Walker.speed * dt, distance)
    common.slide(e, x * step, y * step)
  end
  local other = world:nearest(at.x, at.y, ELBOW_ROOM, { "Hunter" }, { ignore = e })
  if other then
    local x, y = common.unit(at.x - other.Position.x, at.y - other.Position.y)
    common.slide(e, x * JOSTLE_SPEED * dt, y * JOSTLE_SPEED * dt)
  end
end

---@param e Entity
---@param dt number
local function lunge(e, dt)
  local state, was_ready = e.Lunge, about_to_lunge(e)
  state.waited = e.Hunter.hunting and state.waited + dt or 0
  if about_to_lunge(e) and not was_ready then
    e:tween("Sprite.color", "#ff6040", state.warning, { ease = "out" })
    sound.play("sounds/growl.wav", { volume = 0.7 })
  elseif was_ready and not about_to_lunge(e) or state.waited >= state.every then
    e:tween("Sprite.color", "#ffffff", 0.2)
  end
  if state.waited >= state.every then
    local prey = common.hero().Position
    local x, y = common.unit(prey.x - e.Position.x, prey.y - e.Position.y)
    e.Walker.push_x, e.Walker.push_y, state.waited = x * state.force, y * state.force, 0
  end
end

---@type System[]
return {
  { name = "plan", aspect = { "Hunter" }, when = common.playing, every = 0.1, each = plan },
  { name = "hunt", aspect = { "Hunter" }, when = common.playing, each = hunt },
  { name = "lunge", aspect = { "Hunter", "Lunge" }, when = common.playing, each = lunge },
}
