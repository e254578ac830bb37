-- Random input, writes, edits, switches and rewinds, against the hashes that the world had and
-- against saves. It writes files where it is run.
scene("scene.yaml")

local SEEDS = 6
local ROUNDS = 25
local KEYS = { "left", "right", "summon", "strike", "strike", "mischief", "mischief", "mischief" }

local state

local function roll(choices)
  state = state * 6364136223846793005 + 1442695040888963407
  return (state >> 33) % choices + 1
end

local function any_of(list) return list[roll(#list)] end

local function release_all()
  for _, key in ipairs({ "left", "right", "summon", "strike", "mischief", "travel", "slot" }) do
    release(key)
  end
end

-- A few presses and releases, to be made before one step.
local function random_input(with_slots)
  local changes = {}
  for i = 1, roll(3) do
    changes[i] = { roll(5) <= 3 and press or release, any_of(KEYS) }
  end
  if roll(25) == 1 then
    local key = with_slots and any_of({ "slot", "slot", "travel" }) or "travel"
    changes = { { press, key }, { release, key } }
  end
  return changes
end

local function step_on(changes)
  for _, change in ipairs(changes) do
    change[1](change[2])
  end
  step()
end

local function play(steps)
  for _ = 1, steps do
    step_on(random_input(false))
  end
end

-- Each is a file and two texts, and swaps whichever is there for the other.
local EDITS = {
  { "game.yaml", "default: 30", "default: 45" },
  { "game.yaml", "base_hp: 6", "base_hp: 9" },
  { "game.yaml", "scale: f32", "scale: float, extra: {type: list, of: int}" },
  { "game.yaml", "log: [new]}}", "log: [new]}}\n      nail: {Angry: }" },
  { "game.yaml", "  Imp: {Position: ,", "  Imp: {Angry: , Position: ," },
  { "game.yaml", "[game.lua, spare.lua]", "[game.lua]" },
  { "game.lua", "GAIN = 3", "GAIN = 2" },
  { "scene.yaml", "count: 3", "count: 1" },
}

local SLIPS = {
  { "game.yaml", "notes: {type", "nots: {type" },
  { "game.yaml", "Bag: , Keepsake: }", "Bag: }" },
  { "scene.yaml", "  chest: {", "  chst: {" },
  { "scene.yaml", "  chest: {Keepsake: {worth: 1}}", "  # Moving it to another file." },
}

local swapped

local function swap(change)
  local from, to = change[2], change[3]
  if swapped[change] then
    from, to = to, from
  end
  swapped[change] = not swapped[change]
  edit(change[1], from, to)
  assert(reload())
end

local OUTSIDE = {
  function() world:find("hero").Position.x = roll(100) end,
  function() table.insert(world:find("hero").Keepsake.notes, "note " .. roll(9)) end,
  function() world:spawn("Orc"):destroy() end,
  function() world:spawn("Imp", { Health = { name = "guest" } }) end,
  function() world:emit("Damage", { amount = 1 }, 0.05) end,
  function() math.random() end,
  function()
    world:switch(any_of({ "cave.yaml", "scene.yaml" }), { keep = { "Ballast" } })
    reload()
  end,
  function() world:restart(); reload() end,
  function() restore("start.yaml") end,
}

-- With ballast, the world is heavy enough to have a snapshot only at every few steps.
local function begin(seed)
  state, swapped = seed, {}
  world.Ballast.text = ("x"):rep(seed % 2 * 1000000)
  world:save("slot")
  step()
  save("start.yaml")
end

-- `hashes` has one for each place since the last edit, as the next step found it.
local function go_back_and_forth(hashes)
  local at = #hashes
  for _ = 1, roll(3) do
    local back = roll(at) - 1
    rewind(back)
    at = at - back
    expect_equal(hash(), hashes[at], "after rewind(" .. back .. ")")
    local forth = roll(#hashes - at + 1) - 1
    redo(forth)
    at = at + forth
    expect_equal(hash(), hashes[at], "after redo(" .. forth .. ")")
  end
  if roll(3) > 1 then
    redo()
    expect_equal(hash(), hashes[#hashes], "after redo()")
    return
  end
  for i = #hashes, at + 1, -1 do
    hashes[i] = nil
  end
  step_on(random_input(true))
  hashes[at + 1] = hash()
  expect_error(function() redo(1) end, "0 are undone")
end

local function with_no_edit(seed)
  begin(seed)
  local hashes = { hash() }
  for _ = 1, ROUNDS do
    for _ = 1, roll(12) do
      step_on(random_input(true))
      hashes[#hashes + 1] = hash()
    end
    local event = roll(6)
    if event == 1 then
      swap(any_of(EDITS))
      hashes = { hash() }
    elseif event <= 3 then
      any_of(OUTSIDE)()
      hashes[#hashes] = hash()
    end
    if roll(2) == 1 then
      go_back_and_forth(hashes)
    end
  end
end

local function after_an_edit(seed)
  begin(seed)
  for _ = 1, ROUNDS // 4 do
    play(roll(20))
    release_all()
    step()
    world.Tally.sum = roll(100) -- So that even the heavy world has a snapshot here.
    save("then.yaml")
    local inputs = {}
    for i = 1, roll(30) do
      inputs[i] = random_input(false)
      step_on(inputs[i])
    end
    swap(any_of(EDITS))
    release_all()
    rewind(#inputs)
    local rewound = hash()
    redo()
    local redone = hash()
    step()
    restore("then.yaml")
    expect_equal(rewound, hash(), "rewind against the restore")
    for _, changes in ipairs(inputs) do
      step_on(changes)
    end
    expect_equal(redone, hash(), "redo against the replay")
  end
end

local function after_a_slip(seed)
  begin(seed)
  for round = 1, #SLIPS do
    world:switch("scene.yaml", { keep = { "Ballast" } })
    step()
    world:find("chest").Keepsake.worth = roll(1000)
    table.insert(world:find("hero").Keepsake.notes, "precious")
    press("summon")
    press("mischief")
    step(roll(20))
    local before = hash()
    local slip = SLIPS[(seed + round) % #SLIPS + 1]
    swap(slip)
    release_all()
    step(any_of({ 0, 1, 9, 400 })) -- The last is more than the history keeps.
    swap(slip)
    step(roll(3) - 1)
    assert(hash() ~= before, "the slip lost nothing, so this proves nothing")
    rewind("edit")
    expect_equal(hash(), before, slip[3])
  end
end

for seed = 1, SEEDS do
  test("with no edit, rewind and redo give the hashes of then, seed " .. seed, function()
    with_no_edit(seed)
  end)
  test("after an edit, they equal a restore and a replay, seed " .. seed, function()
    after_an_edit(seed)
  end)
  test("a slip, its repair and rewind('edit') lose nothing, seed " .. seed, function()
    after_a_slip(seed)
  end)
end
