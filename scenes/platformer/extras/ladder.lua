local PRIORITY = 40

---Taking hold needs a ladder at the centre. Keeping hold needs one anywhere down to the feet.
---@param e Entity
---@return boolean
local function reaches_ladder(e)
  local reach = e.Climb.holding and e.Collider.height / 2 or 0
  local area = { sensors = true, width = 1, height = reach + 1 }
  for _, other in ipairs(physics.overlap(e.Position.x, e.Position.y + reach / 2, area)) do
    if other.Climbable then
      return true
    end
  end
  return false
end

---@param e Entity
---@return boolean
local function wants_to_hold(e)
  if e.Ground.grounded then
    return e.Intent.y < -0.5
  end
  -- Not while rising fast, or a leap with up held would end at once.
  return e.Climb.holding or math.abs(e.Intent.y) > 0.5 and e.Velocity.y >= -e.Climb.speed
end

---@type System
return {
  phase = "input",
  after = "kit.keys",
  aspect = { "Climb", "Intent", "Ground", "Claims", "Body", "Collider", "Position", "Velocity" },
  each = function(e, dt)
    local climb, intent, claims = e.Climb, e.Intent, e.Claims
    climb.holding = claims.priority <= PRIORITY and wants_to_hold(e) and reaches_ladder(e)
    if climb.holding and intent.jump then
      climb.holding, intent.jump = false, false
      e.Velocity.y = -climb.leap
      e:emit("Jumped")
    elseif climb.holding then
      claims.movement.climb = PRIORITY
      claims.animation.climb = PRIORITY
      claims.spare_clips.climb = { frames = climb.frames, fps = 8 }
      if e.Animation and intent.x == 0 and intent.y == 0 then
        e.Animation.elapsed = 0
      end
      -- Cancelling this tick's gravity, rather than turning it off, leaves nothing to undo.
      local fall = world.Physics.gravity_y * e.Body.gravity_scale * dt
      e.Velocity.x, e.Velocity.y = intent.x * climb.speed, intent.y * climb.speed - fall
    end
  end,
}
