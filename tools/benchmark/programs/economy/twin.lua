local RECIPES = {
  ore = { time = 0.5, inputs = {}, outputs = { ore = 2 } },
  coal = { time = 0.75, inputs = {}, outputs = { coal = 1 } },
  plate = { time = 0.75, inputs = { ore = 2, coal = 1 }, outputs = { plate = 2, slag = 1 } },
  gear = { time = 0.5, inputs = { plate = 2 }, outputs = { gear = 1 } },
  engine = { time = 1.5, inputs = { gear = 2, slag = 1 }, outputs = { engine = 1 } },
}
local PRICES = { ore = 1, coal = 2, plate = 5, slag = 0, gear = 14, engine = 50 }
local dt, Economy, plants, shops = 1 / 4, { chains = 700, money = 0 }, {}, {}
local function plant(recipe, to)
  local e = { inventory = { items = {} },
    factory = { recipe = recipe, progress = 0, working = false }, belt = { to = to } }
  plants[#plants + 1] = e
  return e
end
for i = 1, Economy.chains do
  shops[i] = { inventory = { items = {} } }
  local smelter = plant("plate", plant("gear", plant("engine", shops[i])))
  plant("ore", smelter)
  plant("coal", smelter)
end
local function hasAll(items, needs)
  for item, n in pairs(needs) do
    if (items[item] or 0) < n then return false end
  end
  return true
end
local function produce(e)
  local f, items = e.factory, e.inventory.items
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
end
local function ship(e)
  local from, to = e.inventory.items, e.belt.to.inventory.items
  local inputs = RECIPES[e.factory.recipe].inputs
  for item, n in pairs(from) do
    if n > 0 and not inputs[item] and (to[item] or 0) < 20 then
      from[item], to[item] = n - 1, (to[item] or 0) + 1
    end
  end
end
local function sell(e)
  local items = e.inventory.items
  for item, n in pairs(items) do
    Economy.money = Economy.money + n * PRICES[item]
    items[item] = nil
  end
end
for _ = 1, 100 do
  for _, e in ipairs(plants) do produce(e) end
  for _, e in ipairs(plants) do ship(e) end
  for _, e in ipairs(shops) do sell(e) end
end
print("economy", Economy.money)
