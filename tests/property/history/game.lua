-- Whatever a system is told goes into the tally, so a snapshot that forgot any of it would show.
local GAIN = 3

local function note(number) world.Tally.sum = (world.Tally.sum * 31 + number) % 1000003 end

local function any_creature()
  local all = {}
  for e in world:each({ "Health", include_disabled = true }) do
    all[#all + 1] = e
  end
  return #all > 0 and all[math.random(#all)] or nil
end

local MISCHIEF = {
  function(e) e.enabled = not e.enabled end,
  function(e) e:clone() end,
  function(e) e:add("Aim", { target = any_creature() }) end,
  function(e) e:add("Angry") end,
  function(e) e:remove("Angry") end,
  function(e) e.Health.name = "orc " .. math.random(40) end,
  function(e)
    e:tween("Position.y", math.random(99), 0.1, { on_done = "Arrived", delay = 0.03 })
  end,
  function() world:tween("Tally.fade", math.random(), 0.2, { ease = "out" }) end,
  function() world:system("spare_twin").enabled = math.random(2) == 1 end,
  function() world:reorder("slow", { before = "hero" }) end,
  function(e, bag) bag.items["k" .. math.random(5)] = { n = math.random(9), from = e } end,
  function(e, bag) table.insert(bag.log, e.Health.name) end,
  function(_, bag) table.insert(bag.rolls, math.random(6)) end,
  function(_, bag) bag.charm = { kind = "Cursed", words = { "a", "b" .. math.random(9) } } end,
  function(_, bag) bag.charm = math.random(2) == 1 and { kind = "Lucky", odds = 0.5 } or nil end,
}

local function travel()
  local way = math.random(3)
  if way == 1 then
    world:restart()
  else
    world:switch(way == 2 and "cave.yaml" or "scene.yaml", { keep = { "Tally", "Ballast" } })
  end
end

local function steer(hero)
  hero.Velocity.x = input.axis("left", "right") * hero.Walk.speed
  if input.pressed("summon") then
    world:spawn("Orc", { with = { level = math.random(3) } })
    world:spawn("Imp", { Health = { hp = math.random(4) } })
  end
  local e = any_creature()
  if e and input.down("strike") then
    e:emit("Damage", { amount = GAIN, why = "blow " .. world.tick }, math.random(0, 4) / 60)
  end
  if e and input.down("mischief") then
    MISCHIEF[math.random(#MISCHIEF)](e, hero.Bag)
  end
  if input.released("travel") then
    travel()
  elseif input.pressed("slot") and hero.Walk.speed > 0 and world.Tally.sum % 2 == 0 then
    world:save("slot")
  elseif input.pressed("slot") then
    world:restore("slot")
  end
end

local function hear(_, event) note(event.amount + #event.why) end

return {
  { name = "hero", aspect = { "Walk", "Bag" }, each = steer },
  {
    name = "wounds",
    on = {
      Damage = function(e, event)
        if e and e:alive() then
          e.Health.hp, e.Health.hurt = e.Health.hp - event.amount, true
          if e.Health.hp <= 0 then
            e:destroy()
          end
        end
      end,
      Arrived = function() note(7) end,
    },
  },
  {
    name = "slow",
    every = 0.1,
    aspect = { "Health" },
    on = { Damage = hear },
    added = function(e) note(e.Health.hp) end,
    removed = function(e, last) note(last.Health.hp + #(e.prefab or "")) end,
  },
  { name = "spare_twin", every = 0.15, on = { Damage = hear } },
  {
    name = "ranks",
    aspect = { "Health" },
    order_by = "Health.hp",
    each = function(e) note(e.Health.hp) end,
  },
  {
    name = "watch",
    every = 0.05,
    aspect = { "Position" },
    changed = { "Health", "Bag", "Angry" },
    each = function(e) note(math.floor(e.Position.x)) end,
  },
}
