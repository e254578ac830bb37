/* Rules for statements that try the collector's barriers, what it may free, and the ends of the
 * stacks. stresses.h has the globals that they call. */
#include "support/random_program/grammar.h"

#include <stddef.h>

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): a long rule takes several lines */

/* Compiled code doesn't know the type of what comes out of `pcall`. */
#define YOUNG                                                                                      \
    "`{ turn() }?{ turn() }?'y' .. turn()?adder(turn())?LONG .. turn()?(select(2, pcall(adder, "   \
    "1)))?('y'):rep(turn() % 30 + 3)`"
#define OLD                                                                                        \
    "`{}?{ x = 1 }?{ 1, 2, 3 }?{ 1, 2, 3, nil }?{ 1, x = 2, [hero] = 3, [true] = 4, [0.5] = 5 "    \
    "}?Vec.new(1, 2)?setmetatable({}, WEAK_KEYS)`"
#define STORE                                                                                      \
    "do local t, v = old[#old], " YOUNG                                                            \
    " old[#old] = nil `t.x = v?t.z = v?t[1] = v?t[n] = v?t[n + 3] = v?t[v] = n?t[v] = n?t[v] = "   \
    "true t[v] = nil t[v] = n?t[hero] = v?t[n > 1] = v?t[n / 2] = v?table.insert(t, "              \
    "v)?table.insert(t, 1, v)?rawset(t, 'x', v)?rawset(t, v, 1)?setmetatable(t, { v "              \
    "})?table.move({ v }, 1, 1, 1, t)` end "

const char *const GRAMMAR_BARRIERS[] = {
    "for n = 1, 2 do local old = { " OLD ", " OLD ", " OLD ", " OLD
    " } age() " STORE STORE STORE STORE "end age()",
    "for n = 1, 2 do local old = { " OLD ", " OLD ", " OLD ", " OLD
    " } age() " STORE STORE STORE STORE "end age()",
    "for _ = 1, 2 do local t = { `?1, ?x = 1, `age(), " YOUNG
    "`?, 2?, pass({})?, y = {}?, table.unpack(map(SIXTY, adder))?, table.unpack({ {} }, 1, 70)` } "
    "end age()",
    "do local set, get = lib.cell() for _ = 1, 2 do age() set(" YOUNG ") boxed = { " YOUNG
    " } end age() note(type(get())) end",
    "do local get do local v = 0 get = function() return v end age() v = " YOUNG
    " end age() note(type(get())) end",
    "for n = 1, 3 do for k, v in `pairs({ a = n, b = {} })?next, { a = n, b = {} }?pairs({ ['y' .. "
    "turn()] = 1 })?pairs($g.notes)?ipairs($g.path)` do age() note(type(v)) end end",
    "do local l = { 'b' .. turn(), 'a', 'c' .. turn() } table.sort(l, function(a, b) age() return "
    "a < b end) age() dump(l) end",
    "do local c, g = $c, $g age() c.label = 'y' .. turn() g.names = { c.label .. '+' } "
    "note(c.label) note(g.names[1]) note(#g.path) age() end",
    "age()",
    NULL,
};

/* What a temporary or an argument alone holds may go at another time, so these use variables. The
 * test itself says what is left in WEAK at the end. */
const char *const GRAMMAR_WEAK_TABLES[] = {
    "do local v = `{}?function() return turns end` WEAK.held = v @i = $i $( collectgarbage() $) "
    "note(WEAK.held ~= nil) end",
    "do local v = {} WEAK.dropped = v v = `nil?nil?$i?false` collectgarbage() note(WEAK.dropped) "
    "end",
    "do local v = { $n } WEAK[$#] = v local function get() return v[1] end note(get()) "
    "`?note(pcall(get))?saved[1] = get` end",
    "do local env = { x = $n } WEAK[$#] = env note(load('return `x?(function() return x end)()`', "
    "'=rule', 't', env)()) end",
    "do local v = `{ a = 1, b = 2 }?setmetatable({}, { __index = pass })` WEAK[$#] = "
    "getmetatable(v) or v `for _ in pairs(v) do break end?note(next(v, (next(v))))?dump(v.z)` end",
    NULL,
};

#define TEN "1, 2, 3, 4, 5, 6, 7, 8, 9, 10, "
#define COUNT "`0?15?16?17?40?63?65?249?300`"
#define EACH_ROOM "for room = 30 + turn() % 25, 150, 25 do "

const char *const GRAMMAR_STACKS[] = {
    "do local function wide(a) return (sum(" TEN TEN
    "(pass(a)))) end local function wider(a) return (some(" TEN TEN
    "(wide(a)))) end local function top(a) return (`wider(a)?Wide(a)?Wide[a]?Wide + a`) "
    "end " EACH_ROOM "note(squeeze(room, top, @n)) end end",
    EACH_ROOM
    "note_all(squeeze(room + `0?60`, `lib.sixty?function(...) return (lib.sixty(...)) "
    "end?function(...) return lib.sixty(...) end`, table.unpack(MANY, 1, `0?1?59?62`))) end",
    "do local function spread(...) return (`some?select?rawequal`(1, " TEN "...)) end " EACH_ROOM
    "note(squeeze(room, `spread?function() return (spread(" TEN TEN TEN TEN
    "0)) end`, table.unpack(MANY, 1, `1?16?40`))) end end",
    "note(squeeze($i % 99, function(...) return `select('#', ...)?#{ ... }?#{ 0, pass(...) "
    "}?sum(...)?(select(-1, 0, ...))?select('#', pcall(pass, ...))?table.pack(pass(1, ...)).n` "
    "end, table.unpack(MANY, 1, " COUNT ")))",
    "note_all(some(3, select(`1?-2`, $a, $a, pass(table.unpack(MANY, 1, " COUNT ")))))",
    "note(#{ 1, nil, 3, nil, `some(turn() % 4, 1, 2)?nothing()?table.unpack(MANY, 1, turn() % 5)` "
    "})",
    /* The stack moves, or shrinks, under variables that are captured or to be closed. */
    "note(squeeze($i % 60, function(v) local guard <close> = `nil?closer(1)` local function bump() "
    "v = v + 1 return v end v = v + deep(40, bump) $( collectgarbage() $) return v + Wide(v) + "
    "bump() end, @i))",
    "if turn() % 8 == 0 then note(deep(`300?300?FAR`, `@p?blame?function() "
    "collectgarbage() return 1 end`)) end",
    "if turn() % 4 == 0 then local depth, o = 0 local function dive() depth = depth + "
    "1 `return o.x?return o + 1?return o < o?return #o?return o $. 'x'?return o == "
    "setmetatable({}, getmetatable(o))?local c <close> = o?assert(pcall(dive))?o.x = 1` end o = "
    "lib.with_all(dive) note((pcall(dive))) note(depth) end",
    NULL,
};

const char *const GRAMMAR_STRESSED_BODIES[] = {
    "do age()\n$Bage() end",
    "note_all(squeeze(30 + turn() % 70, function(!n, ...)\n$Vend, n0, table.unpack(MANY, 1, " COUNT
    " % 20)))",
    NULL,
};

/* Compiled code looks for an interrupt after each call of a C function, as the VM does. */
const char *const GRAMMAR_INTERRUPTS[] = {
    "if turn() % 4 == 0 then local function stop()\n`interrupt()?return "
    "pass(interrupt())?pcall(interrupt)?for _ in interrupt do end`\nend\n`stop()?pcall(stop)?local "
    "v = lib.with_all(stop) + 1?do local v <close> = closer(stop) end`\n@i = $i\nend",
    NULL,
};

/* NOLINTEND(bugprone-suspicious-missing-comma) */
