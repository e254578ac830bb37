local RECIPES = {
  ore = { time = 0.5, inputs = {}, outputs = { ore = 2 } },
  coal = { time = 0.75, inputs = {}, outputs = { coal = 1 } },
  plate = { time = 0.75, inputs = { ore = 2, coal = 1 }, outputs = { plate = 2, slag = 1 } },
  gear = { time = 0.5, inputs = { plate = 2 }, outputs = { gear = 1 } },
  engine = { time = 1.5, inputs = { gear = 2, slag = 1 }, outputs = { engine = 1 } },
}
local PRICES = { ore = 1, coal = 2, plate = 5, slag = 0, gear = 14, engine = 50 }

local function hasAll(items, needs)
  for item, n in pairs(needs) do
    if (items[item] or 0) < n then return false end
  end
  return true
end

return {
  { name = "setup",
    start = function()
      local function plant(recipe, to)
        return world:spawn("Plant", { Factory = { recipe = recipe }, Belt = { to = to } })
      end
      for _ = 1, world.Economy.chains do
        local smelter = plant("plate", plant("gear", plant("engine", world:spawn("Shop"))))
        plant("ore", smelter)
        plant("coal", smelter)
      end
    end },
  { name = "produce", aspect = { "Factory", "Inventory" },
    each = function(e, dt)
      local f, items = e.Factory, e.Inventory.items
      local recipe = RECIPES[f.recipe]
      if not f.working and hasAll(items, recipe.inputs) then
        for item, n in pairs(recipe.inputs) do items[item] = items[item] - n end
        f.working, f.progress = true, 0
      end
      if f.working then
        f.progress = f.progress + dt
        if f.progress >= recipe.time then
          for item, n in pairs(recipe.outputs) do items[item] = (items[item] or 0) + n end
          f.working = false
        end
      end
    end },
  { name = "ship", aspect = { "Factory", "Inventory", "Belt" },
    each = function(e)
      local from, to = e.Inventory.items, e.Belt.to.Inventory.items
      local inputs = RECIPES[e.Factory.recipe].inputs
      for item, n in pairs(from) do
        if n > 0 and not inputs[item] and (to[item] or 0) < 20 then
          from[item], to[item] = n - 1, (to[item] or 0) + 1
        end
      end
    end },
  { name = "sell", aspect = { "Market", "Inventory" },
    each = function(e)
      local items = e.Inventory.items
      for item, n in pairs(items) do
        world.Economy.money = world.Economy.money + n * PRICES[item]
        items[item] = nil
      end
    end },
  { name = "checksum", phase = "late",
    update = function()
      if world.tick == 99 then print("economy", world.Economy.money) end
    end },
}
