---@alias KitContact Event.ContactBegan|Event.ContactEnded

---@param contact KitContact
---@return Entity?
local function player_in(contact)
  return contact.other and contact.other.Player and contact.other or nil
end

---@param e Entity
---@param contact KitContact
local function collect(e, contact)
  local player = player_in(contact)
  if player then
    world.Purse.coins = world.Purse.coins + e.Pickup.value
    player:emit("Collected", { value = e.Pickup.value, x = e.Position.x, y = e.Position.y })
    e:destroy()
  end
end

---@param event "Entered"|"Exited"
---@return fun(e: Entity, contact: KitContact)
local function announce(event)
  return function(e, contact)
    if player_in(contact) then
      e:emit(event, { other = contact.other })
    end
  end
end

---@param e Entity
---@param contact KitContact
local function teleport(e, contact)
  local player, to = player_in(contact), e.Portal.to
  if player and player.Arriving and player.Arriving.at == e then
    player:remove("Arriving")
  elseif player and to then
    player.Position.x, player.Position.y = to.Position.x, to.Position.y
    if to.Portal then
      player:add("Arriving", { at = to })
    end
    player:emit("Teleported")
  end
end

---@param e Entity
---@param contact KitContact
local function give_reward(e, contact)
  local box = e.Reward
  if player_in(contact) and contact.normal_y > 0.7 and box.count > 0 and box.prefab then
    box.count = box.count - 1
    local above = { x = e.Position.x, y = e.Position.y - box.rise }
    local reward = world:spawn(box.prefab, { Position = above })
    e:emit("Rewarded", { other = contact.other, reward = reward })
  end
end

---@param e Entity
---@param dt number
local function fire(e, dt)
  local gun, from = e.Gun, e.Position
  gun.elapsed = gun.elapsed + dt
  if gun.elapsed < gun.interval - dt / 2 or not gun.prefab then
    return
  end
  gun.elapsed = 0
  local angle = math.rad(from.angle)
  local x, y = gun.direction * math.cos(angle), gun.direction * math.sin(angle)
  local shot = world:spawn(gun.prefab, {
    Position = { x = from.x + x * gun.muzzle, y = from.y + y * gun.muzzle, angle = from.angle },
    Velocity = { x = x * gun.speed, y = y * gun.speed },
  })
  if shot.Sprite then
    shot.Sprite.flip = gun.direction < 0
  end
  e:emit("Fired", { shot = shot })
end

---@param e Entity
---@param contact KitContact
local function hit_wall(e, contact)
  local collider = contact.other and not contact.other.Team and contact.other.Collider
  if collider and not collider.sensor and not collider.one_way then
    e:destroy()
  end
end

---@param e Entity
local function destroy(e)
  e:destroy()
end

---@param e Entity
---@param dt number
local function age(e, dt)
  e.Projectile.life = e.Projectile.life - dt
  if e.Projectile.life <= 0 then
    e:destroy()
  end
end

---@type System[]
return {
  {
    name = "kit.pickup",
    phase = "late",
    aspect = { "Pickup", "Position" },
    on = { ContactBegan = collect },
  },
  {
    name = "kit.trigger",
    phase = "late",
    aspect = { "Trigger" },
    on = { ContactBegan = announce("Entered"), ContactEnded = announce("Exited") },
  },
  { name = "kit.portal", phase = "late", aspect = { "Portal" }, on = { ContactBegan = teleport } },
  {
    name = "kit.reward",
    phase = "late",
    aspect = { "Reward", "Position" },
    on = { ContactBegan = give_reward },
  },
  { name = "kit.gun", aspect = { "Gun", "Position" }, each = fire },
  {
    name = "kit.projectile",
    phase = "late",
    aspect = { "Projectile" },
    on = { ContactBegan = hit_wall, GaveDamage = destroy },
    each = age,
  },
}
