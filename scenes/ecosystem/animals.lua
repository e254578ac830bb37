-- What every animal does. The species differ only in their numbers, which are in species.yaml.

---@type table<string, Entity[]> What is left to eat this tick, by its tag.
local larder = {}

---@type table<string, integer> How many animals are after each.
local mouths = {}

---@param e Entity
---@param cause "eaten"|"starved"
local function die(e, cause)
  if e.Energy then
    e:emit("Died", { cause = cause })
  end
  e:destroy()
end

local eat = {
  name = "eat",
  aspect = { "Diet", "Energy" },
  update = function()
    larder, mouths = {}, {}
    for e in world:each({ "Diet" }) do
      mouths[e.Diet.prey] = (mouths[e.Diet.prey] or 0) + 1
    end
    for tag in pairs(mouths) do
      larder[tag] = {}
      for prey in world:each({ tag, "Food" }) do
        table.insert(larder[tag], prey)
      end
    end
  end,
  ---@param e Entity
  ---@param dt number
  each = function(e, dt)
    local diet, energy = e.Diet, e.Energy
    local choice = larder[diet.prey]
    local chance = diet.skill * #choice / (1 + diet.rivalry * mouths[diet.prey])
    if energy.level < diet.full and math.random() < chance * dt then
      local prey = table.remove(choice, math.random(#choice))
      energy.level = energy.level + prey.Food.energy
      die(prey, "eaten")
    end
  end,
}

local breed = {
  name = "breed",
  aspect = { "Fertile", "Energy" },
  ---@param e Entity
  ---@param dt number
  each = function(e, dt)
    local energy = e.Energy
    if energy.level > e.Fertile.above and math.random() < e.Fertile.chance * dt then
      energy.level = energy.level / 2
      world:spawn(e.prefab, { Energy = { level = energy.level } })
    end
  end,
}

local starve = {
  name = "starve",
  aspect = { "Energy" },
  ---@param e Entity
  ---@param dt number
  each = function(e, dt)
    local energy = e.Energy
    energy.level = energy.level - energy.burn * dt
    if energy.level <= 0 then
      die(e, "starved")
    end
  end,
}

return { eat, breed, starve }
