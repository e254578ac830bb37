/* Rules for statements in which compiled code learns something, that may then stop being true, and
 * the code needs it again. Chance alone seldom puts the three with no slow call between them. */
#include "support/random_program/grammar.h"

#include <stddef.h>

#define CHANGE_STRUCTURE                                                                           \
    "$( `e:remove('B')?twin:remove('B')?destroy(twin)?pcall(e.remove, e, 'B')?e:remove('B') "      \
    "e:add('B')?spawn('Orc'):add('B')?hero:remove('B')?e:add('Tag')?e:remove(('b'):upper())` $)"
#define CHANGE_TABLE                                                                               \
    "$( `t[$k] = 1?alias.z = $a?alias.x = nil?alias[1] = 1?table.insert(t, 5)?rawset(t, 'w', "     \
    "1)?setmetatable(t, Vec)?setmetatable(alias, DEFAULTS)?setmetatable(t, LOUD)?for i = 1, 5 do " \
    "t['k' .. i] = i end?collectgarbage('step')?t[$b and 'y' or 'v'] = 3` $)"
#define EDGE_INTEGER "INTEGER_EDGES[(turn() + @i % 7) % #INTEGER_EDGES + 1]"
#define EDGE_FLOAT "FLOAT_EDGES[(turn() + @i % 7) % #FLOAT_EDGES + 1]"

const char *const GRAMMAR_TRAPS[] = {
    "try(function() local e = $e e:add('B') local twin, b = e.B.target or e, e.B b.i = b.i + "
    "1 " CHANGE_STRUCTURE
    " `note(b.i)?b.x = 2?note(e.B)?note(e:has('B'))?note(e:alive())?note(e.A.i)?note(e.B.i)` end)",
    "try(function() local e = $e local twin = e e:add('B') for _ = 1, 3 do "
    "note(e`.B.i?:has('B')?.B?:alive()`) " CHANGE_STRUCTURE " end end)",
    "do local e = $e local twin = e if $b then e:add('B') note(e.B.i) elseif $b then e:remove('B') "
    "note(e.A.i) end if e:has('B') then note(e.B.x) end end",
    "for n = 1, 6 do local e = all[n % #all + 1] if n % 3 == 1 and e:alive() then note(e.B) elseif "
    "n % 3 == 2 and e:has('Tag') then note(1) end note(e:`alive()?has('B')?has('Tag')`) end",
    "do local t = { `x = 1, y = 2?x = 1??1, 2` } local alias = t " CHANGE_TABLE
    " t.y = $n t.z = 4 note(t.x) note(alias.y) note(t.z) dump(t) end",
    "do local t = {} local alias = t " CHANGE_TABLE
    " `setmetatable(t, LOUD)?` t.x = 1 t.y = 2 dump(t) end",
    "do local m = { `__index = nil, __newindex = nil, __len = nil, __eq = nil?` } local t = "
    "setmetatable({ 1 }, m) for n = 1, 3 do t['k' .. n] = n note(#t) note(t.y) note(t == t_base) "
    "if n == 2 then `m.__len = Vec.__len?m.__newindex = LOUD.__newindex?m.__eq = "
    "Vec.__len?m.__index = t_base?m['__' .. 'len'] = Vec.__len` end end end",
    "do local old = math.abs note(math.abs(-2))  $( `math.abs = real.floor?math[('ABS'):lower()] = "
    "real.floor?rawset(math, 'abs', real.floor)?real.math.abs = pass` $) note(math.abs(-2.5)) "
    "real.math.abs = old math.abs = old end",
    "do local old = type note(type(1))  $( `type = pass?_G.type = pass?rawset(_G, 'type', pass)` "
    "$) note(type(@i)) type = old end",
    "do local v = $n local function set(x) v = x end local function get() return v end v = v + 1  "
    "$( `set(0.5)?set(7)?pcall(set, 1)?v = get() * 2?map({ 3 }, set)` $) note(v) note(get()) end",
    "do local fs = {} for i = 1, 3 do local v = i * $n fs[i] = function() v = v + i return v end  "
    "$( `v = 0?fs[1]()?i = 9` $) note(v) end note(fs[1]()) note(fs[3]()) end",
    "for _ = 1, 4 do local i, f = " EDGE_INTEGER ", " EDGE_FLOAT
    " note(`i < f?i <= f?f < i?f <= i?i == f?i + 0.0 == i?i < 2^53?f > 1 << 53?math.max(i, "
    "f)?math.min(f, i)?i + f`) end",
    "for n = 1, #INTEGER_EDGES do local i = INTEGER_EDGES[n] local f = i + 0.0 note(`i < f?i <= "
    "f?f < i?f <= i?i == f?math.max(f, i)?math.min(f, i)?math.abs(i)?- i?i // -1?i % -1?i // 3?i % "
    "8?1 << i?-1 >> i?@l[i]`) end",
    "for n = 1, #FLOAT_EDGES do local f = FLOAT_EDGES[n] "
    "note(`math.floor(f)?math.ceil(f)?math.abs(f)?f // 1?f % 3?3 % f?f % -2.5?f ^ 0.5?f == "
    "f?math.max(f, 0.0)?math.min(-0.0, f)?l0[f]?f < 1`) end",
    "for _ = 1, 4 do local c, v = $c, `" EDGE_INTEGER "?" EDGE_FLOAT
    "` try(function() c.`k?k?i?f?f?x` = v end) note(c.k) note(c.f) end",
    "do local c = $c c.`x?f` = `- (0 / 0)?0 / 0?math.huge - math.huge?-0.0` note(tostring(c.x)) "
    "note(tostring(c.f)) end",
    /* A young object that only an old one holds. */
    "for n = 1, 3 do local kept = KEPT`[n]?.box?[t_base]` note(kept and kept[1]) KEPT[n], "
    "KEPT.box, KEPT[t_base] = { turn() }, { n }, { -n } end",
    "note(boxed[1]) boxed = { turn() }",
    "note(getmetatable(KEPT).stamp) setmetatable(KEPT, nil) collectgarbage('step') "
    "setmetatable(KEPT, { stamp = turn() })",
    "do local t = { {}, collectgarbage('step'), collectgarbage('step'), { $i }, 'k' .. turn() } "
    "collectgarbage('step') KEPT.list = t note(t[4][1]) note(t[5]) end",
    "for n = 1, 4 do local key = 'key' .. n % 2 note(KEPT[key]) KEPT[key] = `nil?turn() % 3 > 0 "
    "and n or nil` KEPT[key] = $b or nil end",
    "do local function wide(a) local b, c, d, e, f, g, h, i, j, k, l, m = a, 1, 2, 3, 4, 5, 6, 7, "
    "8, 9, 10, { a } return @p(a, k) + m[1] end local function wider(a) return sum(1, 2, 3, 4, 5, "
    "6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, (wide(a))) end local function "
    "widest(a) return sum(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, "
    "(wider(a))) end note(deep($i % 60, widest)) end",
    NULL,
};
