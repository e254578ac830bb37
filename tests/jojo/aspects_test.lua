local Aspect = require("jojo").Aspect
local support = require("support")
local equal, test = support.equal, support.tests()

-- Which of the eight tables over a, b and c match.
local function matching(aspect)
  local found = {}
  for _, keys in ipairs({ "", "a", "b", "c", "ab", "ac", "bc", "abc" }) do
    local entity = {}
    for key in keys:gmatch(".") do
      entity[key] = 1
    end
    found[#found + 1] = aspect:matches(entity) and "{" .. keys .. "}" or nil
  end
  return table.concat(found)
end

local EVERYTHING = "{}{a}{b}{c}{ab}{ac}{bc}{abc}"

function test.no_lists_match_nothing_and_empty_lists_everything()
  equal(matching(Aspect()), "")
  equal(matching(Aspect(nil, nil, nil)), "")
  equal(matching(Aspect({})), EVERYTHING)
  equal(matching(Aspect({}, {}, {})), EVERYTHING)
end

function test.each_list_works_alone_and_with_the_others()
  equal(matching(Aspect({ "a", "b" })), "{ab}{abc}")
  equal(matching(Aspect(nil, { "a", "b" })), "{}{c}")
  equal(matching(Aspect(nil, nil, { "a", "b" })), "{a}{b}{ab}{ac}{bc}{abc}")
  equal(matching(Aspect({ "a" }, { "b" }, { "b", "c" })), "{ac}")
  equal(matching(Aspect({ "a", "a" }, { "a" })), "")
end

function test.a_composition_matches_what_all_its_parts_match()
  local a_or_b, b_or_c = Aspect(nil, nil, { "a", "b" }), Aspect(nil, nil, { "b", "c" })
  local both = Aspect.compose(a_or_b, b_or_c)
  equal(matching(both), "{b}{ab}{ac}{bc}{abc}")
  equal(matching(Aspect.compose(Aspect({}, { "b" }), both, Aspect({}))), "{ac}")
  equal(matching(Aspect.compose(both, Aspect())), "")
  equal(matching(Aspect.compose()), EVERYTHING)
end

function test.any_value_is_a_key()
  local keys = { "1", 1, 1.5, true, false, {}, {}, print, coroutine.create(print), io.stdout, "\0" }
  for i, key in ipairs(keys) do
    for j, other in ipairs(keys) do
      equal(Aspect({ key }):matches({ [other] = 0 }), i == j)
    end
  end
  equal(Aspect({ 2.0 }):matches({ "first", "second" }), true)
end

function test.false_is_a_present_component()
  equal(Aspect({ "a" }):matches({ a = false }), true)
  equal(Aspect({}, { "a" }):matches({ a = false }), false)
end

function test.an_inherited_key_counts_even_if_finding_it_matches_another_table()
  local aspect = Aspect({ "a", "b" })
  local function inherit()
    return aspect:matches({})
  end
  equal(aspect:matches(setmetatable({ a = 1 }, { __index = inherit })), true)
end

function test.the_lists_are_copied()
  local list = { "a" }
  local aspect = Aspect(list)
  list[2] = "b"
  equal(matching(Aspect.compose(aspect)), "{a}{ab}{ac}{abc}")
end

function test.the_largest_aspect_works_and_a_larger_one_is_refused()
  local keys = {}
  for i = 1, 8190 do
    keys[i] = i
  end
  local aspect = Aspect(keys)
  equal(aspect:matches(keys), true)
  equal(aspect:matches({ table.unpack(keys, 1, 8189) }), false)
  support.fails("aspect too large", Aspect, keys, { "more" })
  support.fails("aspect too large", Aspect.compose, aspect, aspect)
end
