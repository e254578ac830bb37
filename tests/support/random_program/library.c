/* Rules for statements that use strings, unusual keys, `next` and events. */
#include "support/random_program/grammar.h"

#include <stddef.h>

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): a long rule takes several lines */

#define TEXT "`$s?$s?''?'Ab.c ab'?'\\200@[z{\\0Z'?LONG?LONG:sub(5)?12`"
#define PLACE "`1?2?0?-1?-3?8?9?99?-99?2.0?1.5?'2'?nil?$i?math.mininteger`"

/* A short string that wasn't interned prints alike, but isn't equal to its twin. */
const char *const GRAMMAR_STRINGS[] = {
    /* The collector may have found these dead, and not yet have freed them. */
    "for n = 1, 12 do KEPT[n % 3] = `'z' .. n % 5?('z'):rep(n % 5 + 2)?tostring(n % 5 * 1001)` if "
    "n % 4 == 0 then age() end end note(KEPT[0])",
    "try(function() local s = string.char(`?65?0, 255?$i & 255?97, 98.0, "
    "'99'?256?-1?$n?$w?table.unpack(MANY, 1, 39 + turn() % 4)`) return s, lib.is_interned(s) end)",
    "try(function() local s = string.rep(" TEXT ", `0?1?2?-1?20?40?41?2.0?2.5?$i % 9?nil``??, ''?, "
    "', '?, 1`) return s, lib.is_interned(s) end)",
    "try(function() local s = string.`upper?lower?reverse`(" TEXT
    ") return s, lib.is_interned(s) end)",
    "try(function() local s = string.sub(" TEXT ", " PLACE ", " PLACE
    ") return s, lib.is_interned(s) end)",
    "try(function() local s = " TEXT
    " .. `$s?$i?1.5?2^53?-0.0?''``? .. $s? .. 7` return s, lib.is_interned(s) end)",
    "try(function() `return?local a, b, c =?local a, b, c = 0,` string.`find?find?match`(" TEXT
    ", `'a'?'ab'?''?'.'?'b.c'?'\\0'?'(%a)(%a)'?'^a'?'()b'?'%'?$s?2`, " PLACE
    "`??, true?, false`) end)",
    "for n = 1, 4 do local a, b, c = (`'a.b ab'?$s`):find(`'b'?'.'?'(b)'?$s`, n * 2 - 1`?, true`) "
    "note_all(a, b, c) end",
    "try(function() return string.byte(" TEXT ", " PLACE "`?, 3?, -1`) end)",
    "try(function() local v = 0 local s, n = string.gsub(" TEXT
    ", `'%a'?'(%a)(.)'?''?'^.'?'()b'?'%w*'`, `function(a, b) v = v + 1 return b end?function(...) "
    "return select('#', ...) end?nothing?pass?string.upper?function() return MIXED[turn() % 7] "
    "end?function(a) return (tostring(a):gsub('.', '%0%0')) end?function() blame(2) "
    "end?t_base?'<%0>'?'%2'``??, 1?, 0`) return s, n, v, lib.is_interned(s) end)",
    "try(function() local s = string.format('`%d?%5d?%-5d?%05i?%s?%-6s?%4s?%.1f?%08.2f?%f`|%s', "
    "`$i?-12?2.5?-0.0?$s`, `$i?$s?1.5`) return s, lib.is_interned(s) end)",
    "note_all(tonumber(`'042'?'4x'?''?$s`), LONG == LONG .. `''?'x'`, LONG .. 'a' == LONG .. "
    "`'a'?'b'`)",
    NULL,
};

#define KEY                                                                                        \
    "`true?false?n > 2?n / 2?n / 4?n + 0.0?-0.0?n * 0.1?-n / 2?2^53?2^63?-2^63?1 / 0?n << "        \
    "32?ODD_KEYS[(n + turn()) % #ODD_KEYS + 1]?ODD_KEYS[n]`"
#define TABLE                                                                                      \
    "`{}?{ 1, 2 }?{ a = 1, b = 2, c = 3 }?{ [true] = 1, [false] = 2, [0.5] = 3, [1.5] = 4, 5 "     \
    "}?copy($t)`"

const char *const GRAMMAR_KEYS[] = {
    "do local t = " TABLE " for n = 1, `3?9` do t[" KEY "] = n note(t[" KEY "]) t[" KEY
    "] = `nil?$a?n` end dump(t) end",
    "do local t = `{}?watched({})?setmetatable({}, LOUD)?setmetatable({}, { __index = function(_, "
    "k) note(k) end })` for n = 1, 6 do local k = " KEY
    " t[k] = (t[k] or 0) + 1 note(t[k]) note(rawget(t, k)) end end",
    "do local t = {} for _, k in ipairs(ODD_KEYS) do t[k] = k end for n = 1, 5 do note(t[" KEY
    "]) end dump(t) end",
    /* Enough keys for long chains, and for several rehashes. */
    "do local t, keys = `{}?{}?{ 1, 2, x = 3 }`, {} for n = 1, `12?30` do keys[n] = `'k' .. n?n * "
    "77 + 1000?n * n * -31?{}?n * 0.37?n % 2 == 0 and n + 0.5 or 'k' .. n?n * 5 % 31?n * n << 31` "
    "end for n, k in ipairs(keys) do t[k] = n `??if n % 3 == 0 then t[keys[n - 2]] = nil end` end "
    "local total = 0 for n, k in ipairs(keys) do total = total * 3 + (t[k] or 0) end note(total) "
    "end",
    "for n = 1, 3 do local t = ({ {}, { [false] = 1, 2 }, " TABLE
    " })[n] `?t[1] = nil?t[false] = nil` if `next(t)?not next(t)?next(t) == nil?next(t) ~= false` "
    "then note(n) end end",
    "for n = 1, #FLOAT_EDGES do local k, t = FLOAT_EDGES[n], " TABLE
    " note(t[k]) try(function() t[k] = `n?nil` return t[k] end) end",
    "do local t = " TABLE
    " local k, v = next(t) while k ~= nil do note(k) note(v) $( `t[k] = nil?t[k] = "
    "0?next(t)?note(next(t, k))?t.b = nil` $) k, v = next(t, k) end dump(t) end",
    "do local t = " TABLE
    " for k, v in `next, t?pairs(t)` do note(k) $( `t[k] = nil?t.c, t[2] = nil?for j in next, t do "
    "note(j) end?collectgarbage('step')` $) note(v) end end",
    "try(function() return next(`$t?$l?{}?$w?$g.notes?$g.ints``??, nil?, 1?, 1.0?, 'x'?, $k`) end)",
    "do local f, s, k, z = pairs({ a = 1, b = 2 }) local g, u = pairs({ a = 3, b = 4 }) for _ in "
    "pairs({ a = 5, b = 6 }) do end note_all(f(`?s?s, 'a'`)) note_all(g(`?u`)) note_all(f()) end",
    "for n = 1, 3 do local t = " TABLE
    " $( `t[n] = nil?t = {}?t = { [false] = 1 }?t = { [hero] = 1 }` $) if `next(t)?not "
    "next(t)?next(t) == nil?next(t) ~= nil` then note(n) end end",
    "do local t = " TABLE " for n = 1, 3 do for k in next, t do note(k) `??break` end `t.b = "
    "nil?t[n + 4] = n?t.c, t.d = nil, n?` end end",
    "for n = 1, 4 do local t = `{ a = n, b = 0.5 }?{ n, 2, 3 }?n % 2 == 0 and { n } or { x = n, "
    "[7] = 1 }` for k, v in pairs(t) do note_all(k, v) `??t[k] = nil?t[n * 9], t.b = 1, nil?for j "
    "in pairs(t) do note(j) end` end end",
    "do local t = {} for n = 1, 12 do t[`n - 1?13 - n?n * 2.0?n * 5 % 13`] = `n?n % 4 > 0 and n or "
    "nil` note(#t) end dump(t) end",
    "for n = 1, 3 do local t = table.pack(`?$a?$n, nil, $s?some(n, 1, 2)`) note(t.n) "
    "note_all(table.unpack(t`?, 2?, 1, t.n?, n, 2`)) note_all(select(n, 1, $a, nil)) end",
    "do local t = `{}?{ 9, 9 }?{ x = 1 }` for n = 1, 3 do table.move(`$l?{ 1, {}, 3 }?MANY`, 1, n, "
    "`1?n?n + 2`, t) rawset(t, `n + 5?'x'?n / 2`, `n?nil`) end dump(t) end",
    "do local o = Vec.new(1, 2) for n = 1, 3 do try(function() return setmetatable(o, `Sub?Leaf?n "
    "== 2 and { __metatable = 1 } or Vec?{ __index = watched({}) }`).size end) end end",
    NULL,
};

const char *const GRAMMAR_EVENTS[] = {
    /* A literal is freed after the call, and a table that only looks like one mustn't be. */
    "if spend() then local t = { i = $i } `$e?world`:emit('Told', `t?{ i = 1 }?$b and t or { i = 2 "
    "}?{ ints = { 1, 2 } }?{ ints = {}, ints = $l and { 3 } }?{ i = pass(4), ints = MANY }`) $( "
    "collectgarbage('step') $) dump(t) end",
    "if spend() then local t = { i = $i } local e = world:spawn{ B = `t?{ i = 2 }?{}, B = t?{}, "
    "[pass('B')] = t?$b and t or {}`, Tag = {} } collectgarbage(`'step'?`) note(e.B.i) dump(t) "
    "e:destroy() end",
    "for n = 1, 2 do local e = `@e?pick(n)` if e:alive() and e ~= hero then e:`add?remove`('Tag') "
    "note(e:has('Tag')) end note(world:count{ 'Tag' }) end",
    "if spend() then `$e?world`:emit('Told', { `x = $n?i = $i?label = $s?mode = 'run'?ints = { $i, "
    "2 }`, `on = $b?friend = $e?k = $i % 99?f = 0.1` }`??, 1 / 60?, 0`) end",
    "if spend() then local fields = {} for n = 1, 3 do fields[`'i'?n > 1 and 'x' or 'k'`] = n "
    "pick(n):emit(`'Told'?n == 2 and 'Hit' or 'Told'`, n == 2 and { i = n } or fields) end end",
    "if spend() then try(function() `$e?@e?world`:emit(`'Told'?'Told'?'Nope'?$w`, `{ i = $w }?{ "
    "nope = 1 }?{ 1 }?$w?$c?{ k = 1 << 40 }?watched({ i = 1 })?{ mode = $s }``??, -1?, $w`) end) "
    "end",
    "if KEPT.event then note(KEPT.event.i) note(KEPT.event.label) note(#KEPT.event.ints) end",
    NULL,
};

/* NOLINTEND(bugprone-suspicious-missing-comma) */
