math.randomseed(1)
local GRASS, TREE, FIRE, ASH = 1, 2, 3, 4
local IGNITION, SIGHT, TANK = 0.45, 2, 8
local tiles, heat, nextHeat

---@param size integer
---@param fill fun(): number
---@return number[][]
local function newGrid(size, fill)
  local grid = {}
  for y = 1, size do
    grid[y] = {}
    for x = 1, size do grid[y][x] = fill() end
  end
  return grid
end

local function heatAt(x, y)
  return heat[y] and heat[y][x] or 0
end

local function clamp(value, low, high)
  return math.max(low, math.min(high, value))
end

local function plant(forest)
  tiles = newGrid(forest.size, function() return math.random() < 0.6 and TREE or GRASS end)
  heat = newGrid(forest.size, function() return 0 end)
  nextHeat = newGrid(forest.size, function() return 0 end)
end

local function burn(forest)
  local size, wind = forest.size, forest.wind
  for _ = 1, forest.strikes do heat[math.random(size)][math.random(size)] = 5 end
  for y = 1, size do
    local row = tiles[y]
    for x = 1, size do
      local around = heatAt(x - 1, y) * (1 + wind) + heatAt(x + 1, y) * (1 - wind)
        + heatAt(x, y - 1) + heatAt(x, y + 1)
      local h, tile = heat[y][x] * 0.4 + around * 0.12, row[x]
      if tile == FIRE then
        h = h + 1
        if math.random() < 0.2 then row[x], forest.burnt = ASH, forest.burnt + 1 end
      elseif tile == TREE and h > IGNITION then
        row[x] = FIRE
      elseif tile == ASH and math.random() < 0.02 then
        row[x] = TREE
      end
      nextHeat[y][x] = h
    end
  end
  heat, nextHeat = nextHeat, heat
end

local function patrol(at, crew, size)
  local bestX, bestY, best = math.random(-1, 1), math.random(-1, 1), 0.1
  for dy = -SIGHT, SIGHT do
    for dx = -SIGHT, SIGHT do
      local h = heatAt(at.x + dx, at.y + dy)
      if h > best then bestX, bestY, best = dx, dy, h end
    end
  end
  at.x = clamp(at.x + clamp(bestX, -1, 1), 1, size)
  at.y = clamp(at.y + clamp(bestY, -1, 1), 1, size)
  if tiles[at.y][at.x] == FIRE and crew.water >= 3 then
    tiles[at.y][at.x], heat[at.y][at.x] = GRASS, 0
    crew.water, crew.doused = crew.water - 3, crew.doused + 1
  else
    crew.water = math.min(TANK, crew.water + 1)
  end
end

local function totalHeat()
  local sum = 0
  for _, row in ipairs(heat) do
    for _, h in ipairs(row) do sum = sum + h end
  end
  return sum
end

local forest, crews = { size = 110, crews = 150, strikes = 3, wind = 0.3, burnt = 0 }, {}
for i = 1, forest.crews do
  crews[i] = { cell = { x = math.random(forest.size), y = math.random(forest.size) },
    crew = { water = 8, doused = 0 } }
end
plant(forest)
for _ = 1, 100 do
  burn(forest)
  for _, e in ipairs(crews) do patrol(e.cell, e.crew, forest.size) end
end
local doused = 0
for _, e in ipairs(crews) do doused = doused + e.crew.doused end
print(string.format("wildfire %d %d %.3f", forest.burnt, doused, totalHeat()))
