local DYING_PRIORITY = 100

---@param e Entity
---@return boolean
local function faces_wall(e)
  local steepest = math.sin(math.rad(e.Ground.max_slope + 1))
  for _, contact in ipairs(physics.contacts(e)) do
    if not contact.sensor and contact.normal_x * e.Patrol.direction > steepest then
      return true
    end
  end
  return false
end

---Looks far enough down to find a slope that falls away.
---@param e Entity
---@return boolean
local function faces_ledge(e)
  local x, y = e.Position.x + e.Patrol.direction * e.Collider.width / 2, e.Position.y
  local depth = e.Collider.height / 2 + e.Collider.width + 1
  return e.Ground.grounded and not physics.raycast(x, y, x, y + depth, { ignore = e })
end

---@param e Entity
local function patrol(e)
  local route, x = e.Patrol, e.Position.x
  local bound = route.direction < 0 and route.left or route.right
  local is_at_bound = (x - bound) * route.direction >= 0
  if is_at_bound or faces_wall(e) or route.turns_at_ledges and faces_ledge(e) then
    route.direction = -route.direction
  end
  e.Intent.x = route.direction
end

---@param e Entity
local function start_dying(e)
  e:add("Dying", { left = e.Mortal.delay })
  for _, component in ipairs({ "Mortal", "Team", "Collider", "Body", "Velocity" }) do
    e:remove(component)
  end
end

---@param e Entity
---@param dt number
local function die(e, dt)
  e.Dying.left = e.Dying.left - dt
  if e.Dying.left < dt / 2 then
    e:destroy()
  elseif e.Claims then
    e.Claims.animation.hurt = DYING_PRIORITY
  end
end

---@type System[]
return {
  {
    name = "kit.patrol",
    phase = "input",
    before = "kit.keys",
    aspect = { "Patrol", "Intent", "Ground", "Collider", "Position" },
    each = patrol,
  },
  {
    name = "kit.mortal",
    phase = "input",
    aspect = { "Mortal" },
    on = { TookDamage = start_dying },
  },
  { name = "kit.dying", aspect = { "Dying" }, each = die },
}
