-- Keeps the data that abilities share. Nothing here knows of any ability.

-- In degrees, so that rounding can't rule out a slope of exactly max_slope.
local SLOPE_TOLERANCE = 0.1

---@param e Entity
local function read_keys(e)
  local intent = e.Intent
  intent.x = input.axis("left", "right")
  intent.y = input.axis("up", "down")
  intent.jump = input.pressed("jump")
  intent.jump_held = input.down("jump")
end

---A child's collider moves with the nearest body above it.
---@param e Entity?
---@return number x, number y
local function velocity_of(e)
  while e and not e.Body do
    e = e.parent
  end
  if e and e.Velocity then
    return e.Velocity.x, e.Velocity.y
  end
  return 0, 0
end

---@param e Entity
local function find_ground(e)
  local ground = e.Ground
  local flattest = math.cos(math.rad(ground.max_slope + SLOPE_TOLERANCE))
  ground.entity, ground.normal_x, ground.normal_y = nil, 0, 1
  for _, contact in ipairs(physics.contacts(e)) do
    if not contact.sensor and contact.normal_y > flattest then
      flattest = contact.normal_y
      ground.entity = contact.other
      ground.normal_x, ground.normal_y = contact.normal_x, contact.normal_y
    end
  end
  ground.grounded = ground.entity ~= nil
  ground.velocity_x, ground.velocity_y = velocity_of(ground.entity)
end

---@param e Entity
local function find_enemies(e)
  local touching = {}
  for _, name in ipairs(e.Team.enemies) do
    for _, contact in ipairs(physics.contacts(e)) do
      if contact.other.Team and contact.other.Team.name == name then
        touching[#touching + 1] = contact.other
      end
    end
  end
  e.Team.touching = touching
end

---@param claims table<string, integer>
---@return string? claimant, integer priority
local function strongest(claims)
  local winner, highest = nil, 0
  for claimant, priority in pairs(claims) do
    if priority > highest then
      winner, highest = claimant, priority
    end
  end
  return winner, highest
end

---@param e Entity
local function settle_movement(e)
  local _, priority = strongest(e.Claims.movement)
  e.Claims.priority = priority
  e.Claims.movement = {}
end

---A spare clip stays in the Animation only while it shows, so its owner leaves nothing behind.
---@param e Entity
---@param clip string
local function play(e, clip)
  local claims, animation = e.Claims, e.Animation
  if claims.borrowed ~= "" then
    animation.clips[claims.borrowed] = nil
    claims.borrowed = ""
  end
  local spare = claims.spare_clips[clip]
  if spare and not animation.clips[clip] then
    animation.clips[clip] = { frames = spare.frames, fps = spare.fps, loop = true }
    claims.borrowed = clip
  end
  animation.current = clip
end

---@param e Entity
local function show(e)
  local claims = e.Claims
  if e.Animation then
    for clip in pairs(claims.animation) do
      if not (e.Animation.clips[clip] or claims.spare_clips[clip]) then
        claims.animation[clip] = nil
      end
    end
    play(e, strongest(claims.animation) or (e.Animation.clips.idle and "idle" or ""))
  end
  if e.Sprite then
    e.Sprite.flip = claims.facing < 0
  end
  claims.animation, claims.spare_clips = {}, {}
end

---@param e Entity
local function forget_jump(e)
  e.Intent.jump = false
end

---@type System[]
return {
  { name = "kit.keys", phase = "input", aspect = { "Controls", "Intent" }, each = read_keys },
  { name = "kit.first_ground", phase = "input", aspect = { "Ground" }, added = find_ground },
  { name = "kit.claims", aspect = { "Claims" }, each = settle_movement },
  { name = "kit.ground", phase = "late", aspect = { "Ground" }, each = find_ground },
  { name = "kit.enemies", phase = "late", aspect = { "Team" }, each = find_enemies },
  { name = "kit.show", phase = "late", aspect = { "Claims" }, each = show },
  { name = "kit.intent", phase = "late", aspect = { "Intent" }, each = forget_jump },
}
