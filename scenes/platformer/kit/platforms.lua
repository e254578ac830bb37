---@param platform Entity
---@return boolean
local function has_passenger(platform)
  for player in world:each({ "Player", "Ground" }) do
    local ground = player.Ground.entity
    if ground and (ground == platform or ground.parent == platform) then
      return true
    end
  end
  return false
end

---@param e Entity
---@param dt number
local function travel(e, dt)
  local shuttle = e.Shuttle
  local length = math.sqrt(shuttle.x ^ 2 + shuttle.y ^ 2)
  e.Velocity.x, e.Velocity.y = 0, 0
  if shuttle.pause_left > dt / 2 then
    shuttle.pause_left = shuttle.pause_left - dt
    return
  end
  if length == 0 or shuttle.waits and shuttle.travelled == 0 and not has_passenger(e) then
    return
  end

  local goal = shuttle.returning and 0 or length
  local remaining, most = goal - shuttle.travelled, shuttle.speed * dt
  local stride = math.max(-most, math.min(most, remaining))
  e.Velocity.x, e.Velocity.y = shuttle.x / length * stride / dt, shuttle.y / length * stride / dt
  shuttle.travelled = shuttle.travelled + stride
  if stride == remaining then
    shuttle.travelled, shuttle.pause_left = goal, shuttle.pause
    shuttle.returning = not shuttle.returning
  end
end

---A belt really moves during the physics step, so friction does the carrying. It is then put back.
---@param e Entity
---@param dt number
local function run_belt(e, dt)
  local position, velocity, angle = e.Position, e.Velocity, math.rad(e.Position.angle)
  position.x, position.y = position.x - velocity.x * dt, position.y - velocity.y * dt
  velocity.x, velocity.y = e.Belt.speed * math.cos(angle), e.Belt.speed * math.sin(angle)
end

---@type System[]
return {
  { name = "kit.shuttle", aspect = { "Shuttle", "Velocity" }, each = travel },
  {
    name = "kit.belt",
    phase = "late",
    aspect = { "Belt", "Position", "Velocity" },
    each = run_belt,
  },
}
