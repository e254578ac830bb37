-- Holds the map's queries to brute force, on random cells that change between the queries.
local LEFT, TOP, SIDE, COLUMNS, ROWS = -100.5, 37, 16, 70, 36
local SEEDS = 3
local WATER = 2
local FULL = { { 0, 0 }, { 16, 0 }, { 16, 16 }, { 0, 16 } }
local SHAPES = {
  FULL,
  FULL,
  { { 0, 8 }, { 16, 8 }, { 16, 16 }, { 0, 16 } },
  { { 0, 16 }, { 16, 0 }, { 16, 16 } },
  FULL,
}

local cells

local function key_of(column, row)
  return row * 1000 + column
end

local function set_at_random(column, row, density)
  local tile = math.random() < density and math.random(#SHAPES) or 0
  cells[key_of(column, row)] = tile
  tilemap.set(world:find("level/Walls"), column, row, tile)
end

local function test_each_seed(name, run)
  for seed = 1, SEEDS do
    test(("%s, seed %d"):format(name, seed), function()
      math.randomseed(seed)
      run()
    end)
  end
end

-- Runs `check` that many times, with the options that it is to pass on.
local function on_a_random_map(density, count, check)
  cells = {}
  for row = 1, ROWS do
    for column = 1, COLUMNS do
      set_at_random(column, row, density)
    end
  end
  for _ = 1, count do
    for _ = 1, 8 do
      set_at_random(math.random(COLUMNS), math.random(ROWS), density)
    end
    check({ through = math.random(2) == 1 and { "water" } or nil })
  end
end

local function solid_tile(column, row, options)
  local tile = cells[key_of(column, row)] or 0
  return tile ~= 0 and not (options.through and tile == WATER) and tile
end

local function all_polygons(options)
  local polygons = {}
  for row = 1, ROWS do
    for column = 1, COLUMNS do
      local tile = solid_tile(column, row, options)
      if tile then
        local x, y = LEFT + (column - 1) * SIDE, TOP + (row - 1) * SIDE
        polygons[#polygons + 1] = { x = x, y = y, corners = SHAPES[tile] }
      end
    end
  end
  return polygons
end

-- A box with no size is a point.
local function overlaps(polygon, x, y, width, height)
  x, y = x - polygon.x, y - polygon.y
  if math.abs(x - 8) >= 8 + width / 2 or math.abs(y - 8) >= 8 + height / 2 then
    return false
  end
  for i, a in ipairs(polygon.corners) do
    local b = polygon.corners[i % #polygon.corners + 1]
    local nx, ny = b[2] - a[2], a[1] - b[1]
    local reach = (math.abs(nx) * width + math.abs(ny) * height) / 2
    if nx * (x - a[1]) + ny * (y - a[2]) >= reach - 1e-3 then
      return false
    end
  end
  return true
end

local function any_overlaps(polygons, x, y, width, height)
  for _, polygon in ipairs(polygons) do
    if overlaps(polygon, x, y, width, height) then
      return true
    end
  end
  return false
end

local function random_point()
  local x = LEFT + (math.random() * 1.1 - 0.05) * COLUMNS * SIDE
  return x, TOP + (math.random() * 1.1 - 0.05) * ROWS * SIDE
end

local function first_crossing(polygons, x, y, dx, dy)
  local best
  for _, polygon in ipairs(polygons) do
    for i, a in ipairs(polygon.corners) do
      local b = polygon.corners[i % #polygon.corners + 1]
      local ex, ey = b[1] - a[1], b[2] - a[2]
      local px, py = polygon.x + a[1] - x, polygon.y + a[2] - y
      local across = dx * ey - dy * ex
      local share, along = (px * ey - py * ex) / across, (px * dy - py * dx) / across
      if share >= 0 and share <= (best and best.share or 1) and along >= 0 and along <= 1 then
        local length = math.sqrt(ex * ex + ey * ey)
        best = { share = share, normal_x = ey / length, normal_y = -ex / length }
      end
    end
  end
  return best
end

test_each_seed("solid and raycast agree with a test of every edge", function()
  local hits, misses = 0, 0
  on_a_random_map(0.06, 150, function(options)
    local polygons = all_polygons(options)
    local x, y = random_point()
    local to_x, to_y = random_point()
    local way = math.random(6)
    to_x, to_y = way == 1 and x or to_x, way == 2 and y or to_y
    local hit = tilemap.raycast(x, y, to_x, to_y, options)
    local is_solid = any_overlaps(polygons, x, y, 0, 0)
    local best = first_crossing(polygons, x, y, to_x - x, to_y - y)
    expect_equal(tilemap.solid(x, y, options), is_solid)
    if is_solid then
      expect_equal({ hit.distance, hit.normal_x, hit.normal_y }, { 0, 0, 0 })
    elseif best then
      hits = hits + 1
      expect_near({ hit.x, hit.y, hit.normal_x, hit.normal_y }, {
        x + (to_x - x) * best.share,
        y + (to_y - y) * best.share,
        best.normal_x,
        best.normal_y,
      }, 1e-6)
    else
      misses = misses + 1
      expect_equal(hit, nil)
    end
  end)
  assert(hits > 15 and misses > 15)
end)

local STEP = 1 / 16

-- How far the box gets along one axis, in small steps, and whether it is stopped.
local function creep(polygons, x, y, width, height, dx, dy)
  local near = {}
  for _, polygon in ipairs(polygons) do
    if math.abs(polygon.x - x) < 160 and math.abs(polygon.y - y) < 160 then
      near[#near + 1] = polygon
    end
  end
  local steps = math.ceil(math.abs(dx + dy) / STEP)
  for i = 1, steps do
    if any_overlaps(near, x + dx * i / steps, y + dy * i / steps, width, height) then
      return (dx + dy) * (i - 1) / steps, dx + dy > 0 and -1 or 1
    end
  end
  return dx + dy, 0
end

test_each_seed("move agrees with creeping across and then down", function()
  local stops, free = 0, 0
  on_a_random_map(0.08, 100, function(options)
    local polygons = all_polygons(options)
    local x, y = random_point()
    local width, height = math.random(30), math.random(30)
    -- The second move starts where the first has stopped, touching what stopped it.
    for _ = 1, any_overlaps(polygons, x, y, width, height) and 0 or 2 do
      local dx, dy = (math.random() - 0.5) * 200, (math.random() - 0.5) * 200
      local new_x, new_y, normal_x, normal_y = tilemap.move(x, y, width, height, dx, dy, options)
      local across, want_x = creep(polygons, x, y, width, height, dx, 0)
      local down, want_y = creep(polygons, new_x, y, width, height, 0, dy)
      local found = { new_x, new_y, normal_x, normal_y }
      expect_near(found, { x + across, y + down, want_x, want_y }, STEP * 1.01)
      stops, free = stops + math.abs(want_x), free + 1 - math.abs(want_x)
      x, y = new_x, new_y
    end
  end)
  assert(stops > 15 and free > 15)
end)

local function is_open(column, row, options)
  return cells[key_of(column, row)] ~= nil and not solid_tile(column, row, options)
end

local function can_step(column, row, dx, dy, options)
  return (options.diagonal or dx == 0 or dy == 0)
    and is_open(column + dx, row + dy, options)
    and is_open(column + dx, row, options)
    and is_open(column, row + dy, options)
end

-- Breadth first. With diagonals, a cell is queued again whenever a shorter way to it is found.
local function distances_from(column, row, options)
  local distances, queue, at = { [key_of(column, row)] = 0 }, { key_of(column, row) }, 1
  while queue[at] do
    local from = queue[at]
    for way = 0, 8 do
      local dx, dy = way % 3 - 1, way // 3 - 1
      local to = from + key_of(dx, dy)
      local distance = distances[from] + SIDE * math.sqrt(dx * dx + dy * dy)
      local is_shorter = distance < (distances[to] or math.huge) - 1e-6
      if is_shorter and can_step(from % 1000, from // 1000, dx, dy, options) then
        distances[to], queue[#queue + 1] = distance, to
      end
    end
    at = at + 1
  end
  return distances
end

local function random_open_cell(options)
  local column, row
  repeat
    column, row = math.random(COLUMNS), math.random(ROWS)
  until is_open(column, row, options)
  return column, row
end

test_each_seed("path is as short as a breadth-first search finds, and can be walked", function()
  local walls = world:find("level/Walls")
  local found, none = 0, 0
  on_a_random_map(0.36, 60, function(options)
    options.diagonal = math.random(2) == 1
    options.max_distance = math.random(3) == 1 and math.random(900) or nil
    local column, row = random_open_cell(options)
    local to_column, to_row = random_open_cell(options)
    local shortest = distances_from(column, row, options)[key_of(to_column, to_row)]
    local x, y = tilemap.center(walls, column, row)
    local to_x, to_y = tilemap.center(walls, to_column, to_row)
    local path = tilemap.path(x + 3, y - 7, to_x - 5, to_y + 2, options)
    if not shortest or shortest > (options.max_distance or math.huge) then
      none = none + 1
      return expect_equal(path, nil)
    end
    local length = 0
    for _, point in ipairs(path) do
      local next_column, next_row = tilemap.cell(walls, point.x, point.y)
      local dx, dy = next_column - column, next_row - row
      assert(math.max(math.abs(dx), math.abs(dy)) == 1 and can_step(column, row, dx, dy, options))
      length, column, row = length + SIDE * math.sqrt(dx * dx + dy * dy), next_column, next_row
    end
    found = found + 1
    expect_near({ column, row, length }, { to_column, to_row, shortest }, 1e-6)
  end)
  assert(found > 5 and none > 5)
end)
