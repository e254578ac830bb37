-- The models of disabling, of the rules of links and of tweens.
local model = require("model")

local function check_roll()
  local matches = model.matches("Flag")
  local told = {}
  for _, e in ipairs(model.everyone()) do
    told[#told + 1] = e.RollMemo.present and e or nil
  end
  model.expect(told, matches, "added and removed")
  assert(world:count({ "Flag" }) == #matches and world:first({ any = { "Flag" } }) == matches[1])
end

-- Whoever destroyed their targets, no holder is left with a dead link.
local function check_links()
  for _, e in ipairs(model.everyone()) do
    assert(not e.Owned or e.Owned.by, "outlived its owner")
    assert(not e.Chase or e.Chase.whom, "chases no one")
    for i = 1, e.Worker and #e.Worker.friends or 0 do
      assert(e.Worker.friends[i], "has a dead friend")
    end
  end
end

local function note_dials()
  for _, e in ipairs(model.everyone()) do
    if e.DialMemo.elapsed == 0 then
      e.DialMemo.from = e.Dial.value
    end
  end
end

local function check_dials()
  for _, e in ipairs(model.everyone()) do
    local memo = e.DialMemo
    if memo.elapsed < memo.duration and model.is_shown(e) then
      memo.elapsed = memo.elapsed + 1
      world.Tally.tweened = world.Tally.tweened + 1
    end
    local share = memo.elapsed / math.max(memo.duration, 1)
    assert(math.abs(memo.from + (memo.to - memo.from) * share - e.Dial.value) < 1e-9, "off course")
  end
end

return {
  {
    name = "roll",
    aspect = { "Flag" },
    added = function(e)
      assert(not e.RollMemo.present, "added twice")
      e.RollMemo.present = true
    end,
    removed = function(e)
      if e:alive() then
        assert(e.RollMemo.present, "removed twice")
        e.RollMemo.present = false
      end
    end,
    update = check_roll,
  },
  { name = "check_links", before = "play", update = check_links },
  { name = "note_dials", update = note_dials },
  { name = "check_dials", phase = "late", update = check_dials },
}
