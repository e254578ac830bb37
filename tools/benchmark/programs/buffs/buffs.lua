local SPELLS = {
  { stat = "attack", add = 5, left = 2 },
  { stat = "armor", mul = 1.5, left = 3 },
  { stat = "speed", mul = 1.2, left = 1.5 },
  { stat = "attack", mul = 0.8, left = 2.5 },
}

return {
  { name = "setup",
    start = function()
      for i = 1, world.Party.size do
        world:spawn("Hero", {
          Base = { attack = 10 + i % 9 },
          Caster = { cooldown = i % 7 / 10, casts = i },
        })
      end
    end },
  { name = "cast", aspect = { "Caster", "Buffs" },
    each = function(e, dt)
      local c = e.Caster
      c.cooldown = c.cooldown - dt
      if c.cooldown <= 0 then
        c.cooldown, c.casts = 0.65, c.casts + 1
        table.insert(e.Buffs.active, SPELLS[c.casts % #SPELLS + 1])
        if c.casts % 5 == 0 then e:add("Poisoned", { left = 2.5 }) end
      end
    end },
  { name = "expire", aspect = { "Buffs" },
    each = function(e, dt)
      local active = e.Buffs.active
      for i = #active, 1, -1 do
        local buff = active[i]
        buff.left = buff.left - dt
        if buff.left <= 0 then table.remove(active, i) end
      end
    end },
  { name = "stats", aspect = { "Base", "Stats", "Buffs" },
    each = function(e)
      local s, base = e.Stats, e.Base
      s.attack, s.armor, s.speed = base.attack, base.armor, base.speed
      for _, buff in ipairs(e.Buffs.active) do
        s[buff.stat] = (s[buff.stat] + buff.add) * buff.mul
      end
      if e:has("Enraged") then s.attack = s.attack * 2 end
    end },
  { name = "poison", aspect = { "Poisoned", "Health", "Stats" },
    each = function(e, dt)
      local p = e.Poisoned
      e.Health.hp = math.max(1, e.Health.hp - p.dps * dt * 10 / (5 + e.Stats.armor))
      p.left = p.left - dt
      if p.left <= 0 then e:remove("Poisoned") end
    end },
  { name = "regen", aspect = { "Health" },
    each = function(e, dt)
      local h = e.Health
      h.hp = math.min(h.max, h.hp + h.regen * dt)
      if h.hp < h.max * 0.7 then e:add("Enraged") else e:remove("Enraged") end
    end },
  { name = "swing", aspect = { "Weapon" },
    each = function(e, dt)
      local owner = e.parent.Stats
      e.Weapon.dealt = e.Weapon.dealt + owner.attack * owner.speed * e.Weapon.scale * dt
    end },
  { name = "checksum", phase = "late",
    update = function()
      if world.tick ~= 99 then return end
      local sum = 0
      for e in world:each { "Weapon" } do sum = sum + e.Weapon.dealt end
      print(string.format("buffs %.2f %d", sum, world:count { "Enraged" }))
    end },
}
