/* The rules for statements. Every loop ends, and no list or string grows without limit. */
#include "support/random_program/grammar.h"

#include <stddef.h>

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): a long rule takes several lines */

static const char *const DECLARATIONS[] = {
    "local !i = $i",
    "local !f = $f",
    "local !n = $n",
    "local `!s = $s?!b = $b?!a = $a?!a`",
    "local `!l = $l?!t = $t?!o = $o?!p = $p`",
    "local `!e = $e?!c = $c?!g = $g`",
    "local !i, !f, !n = $i, $f, $n",
    "local !a, !a, !a = $m",
    "local !n, !a = @p($n, $n)",
    "local !i, !i, !i, !i, !i, !i, !i, !i, !i, !i = @i, 1, @i + 1, $i, 4, @i * 3, 6, @i, @i - 1, "
    "$i",
    "local !f, !f, !f, !f, !f, !f, !f, !f = @f, $f, @f * 2, 0.5, @f + 1, @f, - @f, @f / 3",
    NULL,
};

static const char *const ASSIGNMENTS[] = {
    "@i = $i",
    "@f = $f",
    "@n = $n",
    "@i = $1 `+?-?*?~` $i",
    "@f = `$1 + $n?$n - $1?$1 * 0.5?$f / $1`",
    "@n = $1 `+?-?*` $n",
    "`@s = $s?@b = $b?@a = $a?@a = $a`",
    "`@l = $l?@t = $t?@o = $o?@e = $e?@c = $c?@g = $g`",
    "@n, @n = $2, $1",
    "@i, @f, @a = $i, $f, $m",
    "@a = @a `and?or` $a",
    "`SHARED?lib.scale` = $n",
    "note(`$a?$n?$i?$f?$s?$b`)",
    "note_all($m)",
    NULL,
};

static const char *const TABLES[] = {
    "@t.`x?y` = $n",
    "@t.x = $1.x + $n",
    "@t`.z?.a?[$k]?[$k]` = `$a?$a?nil`",
    "rawset(@t, $k, $a)",
    "@t.n = `$i?nil`",
    "by_object[`@t?@p?@l?@o`] = $a",
    "@l[`1?#$1`] = $n",
    "do local v = $n; @l[@i % #$1 + 1] = v end",
    "do local v = $n; if #@l < 12 then `$1[#$1 + 1] = v?table.insert($1, v)` end end",
    "if #@l < 12 then table.insert($1, `1, ??#$1 + 1, `@n) end",
    "if #@l > 1 then `$1[#$1] = nil?note(table.remove($1))?@n = table.remove($1, 1)` end",
    "table.sort(@l, function(a, b) return int(a) `<?>` int(b) end)",
    "local !l = {} for i = 1, `3?5?9` do $1[i] = i * $n end",
    "local !t = {} $1.x = $n $1.y = $n $1`.z?[1]?[$k]` = $a",
    "local !t = { x = 1, y = 2 } local !t = $1 $2[$k] = $a $1.z = $a $2.z = nil $1.w = $2.x",
    "do local q = {} for i = 1, $i % 20 do q[#q + 1] = i end while #q > 2 do @i = "
    "table.remove(q) end note(q) note(table.remove({})) end",
    "do local grid = {} for y = 1, 3 do grid[y] = {} for x = `1?0`, 3 do grid[y][x] = x * y + @n "
    "end end note(grid[$i % 3 + 1][$i % 4]) end",
    "note(#{ $i, $i, 3, 4, 5, 6, 7, 8, 9, 10, 1, 2, 3, 4, 5, 6, 7, 8, 9, 20, 1, 2, 3, 4, 5, 6, 7, "
    "8, 9, 30, 1, 2, 3, 4, 5, 6, 7, 8, 9, 40, 1, 2, 3, 4, 5, 6, 7, 8, 9, 50, @t, pass($i, $s) })",
    NULL,
};

static const char *const METATABLES[] = {
    "@o.`x?y` = $n",
    "@o = $1 `+?-` $o",
    "@o:move($n)",
    "setmetatable(@o, `Vec?Sub?Leaf`)",
    "`Vec?Sub?Leaf`.size = function(self) return self.x + `1?2.5?self.y` end",
    "`Sub?Leaf`.size = nil",
    "`Vec?Sub`.__eq = `nil?function(a, b) return a.y == b.y end?function() return 1 end`",
    "`Sub?Leaf`.__len = `nil?function() return 5 end`",
    "Sub.__add = `Vec.__sub?Vec.__add?function(a, b) return Vec.__add(b, a) end`",
    "DEFAULTS.__newindex = `nil?rawset?function(t, k, v) rawset(t, k, v) note(k) end?t_base`",
    "DEFAULTS.__index = `t_base?{ x = 1, y = $n }?function(_, k) return k == 'n' and 1 or 2.5 end`",
    "local !t = { x = $n, y = $n } local m = {} setmetatable($1, m) $1.z = 1 note($1.a) "
    "m.__`index?newindex` = `@t?function(_, k) note(k) end` $1.b = 2 note($1.a)",
    "for i, v in ipairs(setmetatable({ $n }, { __index = `@l?function(_, i) return @l[i] end` })) "
    "do note(v) end",
    "note(setmetatable({}, { __index = `pass?rawequal?type?@o` }).x)",
    "note(setmetatable({}, { __call = `pass?rawequal`, __add = `pass?rawequal` })`(1)? + 1`)",
    NULL,
};

static const char *const CALLS[] = {
    "@p($n, $n)",
    "@n, @a = @p($n, $n)",
    "note_all(@p($n, $n))",
    "note_all(`pcall(@p?pass(@p?select(2`, $n, $n))",
    "local function !p(a) @n = $2 + a return $2 end",
    "local function !p() @i = $2 + 1 @a = $a return $2 end",
    "local !n = $n local function !p(a) $1 = $1 `+?*` a return $1 end $2(`1?0.5`) $1 = $1 + 1",
    "saved[$i % 3 + 1] = function() @n = $1 + 1 return $1, @a end",
    "note_all(saved[$i % 3 + 1]())",
    "note(deep(`3?30?150`, @p))",
    "collectgarbage(`'step'?'step'?'step', 1?'collect'`)",
    "note(load('local a, b = ... return a * 2 + b, SHARED')($n, $n))",
    NULL,
};

static const char *const FUNCTIONS[] = {
    "local !p = function(!n, !n)\n$Ureturn $n`??, $a?, $m`\nend",
    "local !p = function(!n, !n`?, !a`)\n$Ureturn @p($n, $n)\nend",
    "local !p = function(`?!n, ?!n, !n, `...)\n$Vreturn `$n?$n, ...?@p($n, $n, ...)`\nend",
    "do local function again(depth, !n)\n$Uif depth > 0 then return `?1 + `again(depth - 1, $n) end"
    "\nreturn $n\nend note(again(`1?3`, n0)) end",
    "note_all((function(...)\n$Vend)(`?1?n0, a0?table.unpack(l0)`))",
    "note(setmetatable({}, { __index = function(_, !a)\n$Ureturn $a\nend })[1])",
    "note(setmetatable({}, { __add = function(_, !n)\n$Ureturn `$a?@p($n, $n)`\nend }) + 1)",
    "setmetatable({}, { __newindex = function(_, !a, !a)\n$Uend })[1] = a0",
    NULL,
};

static const char *const VARARGS[] = {
    "local !a, !a = ...",
    "note_all(`...?$a, ...?..., $a?(...)?pass(...)?select('#', ...)`)",
    "note(`{ ... }?{ $a, ... }?table.pack(...)`)",
    "for i = 1, select('#', ...) do @a = select(i, ...) end",
    "if $b then return `$n, ...?pass($n, ...)` end",
    NULL,
};

static const char *const BRANCHES[] = {
    "if $b then\n$Bend",
    "if `$b?$a` then\n$Belse\n$Bend",
    "if $b then\n$Belseif $b `and?or` $b then\n$Belse\n$Bend",
    "do\n$Bend",
    "do\nif $b then goto skip$# end\ndo\n$Bend\n::skip$#::\nend",
    "if $b then\n$Breturn `$n?$n, $a?@p($n, $n)`\nend",
    NULL,
};

static const char *const LOOPS[] = {
    "for !i = `1, 3?1, 4?0, $i % 5?3, 1, -1?1, 7, 3?5, -2, -3?1, 3.5?2, 1?$i % 3, 3`  do\n$Lend",
    "for !i = 1, `2?3?#@l` do\n$Lend",
    "for !f = `0.5, 2?1.0, 3?1, 2, 0.5?2, 0.9, -0.5?0.1, 0.35, 0.1` do\n$Lend",
    "do local left = 4 for !n = $n, $n`?, $n?, $i` do\nleft = left - 1 if left < 0 then break "
    "end\n$Lend end",
    "for !i = `math.maxinteger - 2, math.huge?math.mininteger + 1, math.mininteger, -1?1, "
    "math.maxinteger, 1 << 62?0, math.mininteger, math.mininteger?1, 0/0` do\n$Lend",
    "do local left = `2?4` while left > 0 `?and $b `do\nleft = left - 1\n$Lend end",
    "do local left = 3 repeat\nleft = left - 1\n$Luntil left <= 0 or $b end",
    "do local left = 3\n::again$#::\ndo local !i = left\n$Bend\nleft = left - 1 if left > 0 then "
    "goto again$# end end",
    "for !i = 1, 3 do\nif $b then goto continue$# end\ndo\n$Lend\n::continue$#::\nend",
    "for !i = 1, 2 do for !i = 1, 2 do\n$Lif $b then goto out$# end\nend end ::out$#::",
    "for !i, !n in `ipairs?ipairs?pairs`($l) do\n$Lend",
    "for !a, !a in `pairs(copy($t))?next, copy($t)?ipairs(MIXED)?pairs($c)` do\n$Lend",
    "for !i`?, !i?, !i, !a` in `range(3)?step_to, 3, 0?closing_range(3)` do\n$Lend",
    "for !s in `('a b c')?$s:sub(1, 4)`:gmatch('%w') do\n$Lend",
    NULL,
};

static const char *const BREAKS[] = {"if $b then break end", NULL};

static const char *const PROTECTED[] = {
    "note_all(pcall(function()\n$Uend))",
    "note_all(pcall(function(!n)\n$Uerror(`$s?$a?$s, 2?$s, 0`)\nend, n0))",
    "note_all(xpcall(function()\n$Ureturn $n + $w\nend, function(!a) $;note($a) return $1 end))",
    "do local guard <close> = `closer($a)?closer($a)?nil?$b and closer(1)`\n$Bend",
    "do local !n = $n local a <close>, b <const> = closer(function() $1 = $1 + 1 end), 5\n$Bend",
    NULL,
};

static const char *const ERRORS[] = {
    "try(function() local v = $w; return `v.x.y?v + $n?$n < v?#v?v()?$s .. v?- v?v & 1?v:m()` end)",
    "try(function() `@a.x.y = 1?@t.no.x = 1?@t.no()?@o:no()?@t[nil] = 1?@t[0/0] = 1?nowhere = 1` "
    "end)",
    "try(function() return `$i // ($i & 1)?$i % ($i & 1)?$n | 1?1 << $f?@a < @a?@a + @a?nowhere` "
    "end)",
    "try(function() for i = `1, $w?$w, 2?1, 2, $i & 1?1.0, 2, 0?1, 2, $w` do note(i) end end)",
    "try(function() for k in `$w?ipairs($w)?pairs($w)?pass, 1, nil, $w` do break end end)",
    "try(function() `return?local v =` math.`floor?sqrt?max?random?abs?min`(`$w??$n, $w?3, 1`) "
    "end)",
    "try(function() `table.insert(@l, 99, 1)?table.insert($w, 1)?setmetatable($w, {})?assert($a)"
    "?assert($b, $s)?type()?local v <close> = $w?table.remove($w)` end)",
    "try(function() `return?local v =` `blame($i % 4)?relay($i % 4)?Vec.new(1, 2) + $w` end)",
    "try(function() $e.A.`x?f?i?k?on?mode?label?friend?tint?kind?nope` = `$w?$n?$i` end)",
    "try(function() $g.`ints[$i]?ints[1]?links[1]?spot.k?spot.nope?notes[1]?path[1]` = $w end)",
    "try(function() `return @e.A.x?return @c.x?@c.i = 1?return @e.B.i?return @e.Nope?@e:add('B')"
    "?world:prefab('Orc').A.x = 1?world:prefab('Orc').Bag.ints[1] = 2?@e:has('Nope')` end)",
    "if $b and $b and $b then error($s) end",
    NULL,
};

static const char *const REPLACEMENTS[] = {
    "math.`floor?ceil?abs` = `math.ceil?function(x) return int(x) + 1 end?real.floor`",
    "math[`'min'?'max'?$b and 'min' or 'max'`] = `real.min?real.max?function(a) return a end`",
    "rawset(math, '`sqrt?sin`', `math.cos?function(x) return x * 0.5 end`)",
    "math.pi = $f",
    "`type?_G.type?_ENV['type']` = `real.type?function(v) return real.type(v) .. '+' end`",
    "ipairs = `real.ipairs?pairs?function(t) return real.ipairs(t) end`",
    "table.insert = `real.insert?function(...) note('insert') return real.insert(...) end`",
    "math = `real.math?setmetatable({ abs = function() return 3 end }, { __index = real.math })`",
    "string.upper = `string.lower?function(s) return s end`",
    "do local _ENV = setmetatable({ SHARED = $n }, { __index = _ENV }) @n = (function() SHARED = "
    "SHARED + 1 return SHARED + math.abs($n) end)() end",
    NULL,
};

static const char *const FIELDS[] = {
    "$c.x = $n",
    "@c.x = $1.x + $n",
    "$c.f = `clamp($n, -1e30, 1e30)?$i?@c.f * 0.5`",
    "$c.`i = $i?k = $i % 1000?k = -7.0?on = $b?label = $s?friend = $e?friend = nil`",
    "$c.mode = `'idle'?'run'?$c.mode?$b and 'walk' or 'run'`",
    "$c[$b and 'x' or 'i'] = $i",
    "$e.A.`tint = '#102030'?kind = 'Orc'?kind = nil?file = 'lib.lua'`",
    "local !e = $e local !c = $1.A $2.x = $2.x + $1.A.f",
    "do local b = $e.B if b then b.i = b.i + $i b.target = $e end end",
    "do local other = $c.friend if other then other.A.x = other.A.x + $n end end",
    "note(`$c?$e.B?$e`)",
    NULL,
};

static const char *const CONTAINERS[] = {
    "do local v, l = $i, $g.ints if #l < 6 then `l[#l + 1] = v?table.insert(l, v)?table.insert(l, "
    "1, v)` end end",
    "do local l = $g.`ints?reals?links?path?names` if #l > 0 then `table.remove(l)?table.remove(l, "
    "1)` end end",
    "do local v, l = $i % 99, $g.`ints?reals` for i = 1, #l do l[i] = l[i] + v end end",
    "do local v, l = $e, $g.links if #l < 5 then l[`1?#l + 1`] = v end end",
    "do local l = $g.path if #l < 4 then table.insert(l, { x = $n, friend = $e }) end end",
    "$g.`ints = { $i, $i }?reals = { 0.1, $i }?names = { $s, $s }?links = { $e, $e }?ints = {}`",
    "$g.`ints = $g.ints?spot = $g.spot?path = $g.path?spot = { i = $i }?notes = { a = $i }`",
    "$g.notes`.a?.b?[$s:sub(1, 1)]` = `$i?$i?nil`",
    "$g.`flags[1] = $b?modes[1] = 'run'?names[1] = $s?reals[1] = $i`",
    "do local g = $g local l = g.ints g.ints = { $i } note(#l) l[1] = 4 note(g.ints[1]) end",
    "table.sort($g.ints)",
    "note($g.`ints?reals?links?names?notes?spot?path`)",
    NULL,
};

static const char *const STRUCTURE[] = {
    "$e:add(`'B'?'Tag'?'B', { i = $i }?'B', { target = $e }?'A', { x = $n }`)",
    "$e:remove('`B?Tag`')",
    "local !e = $e if $1:has('Tag') then $1:remove('Tag') else $1:add('Tag') end note($1.Tag)",
    "local !e = spawn(`{ A = { x = $n, friend = $e }, Bag = {} }?'Orc'?'Orc', { B = { i = $i } }`)",
    "if world:count{ 'A' } < 14 then @e = world:spawn{ A = { i = $i }, Bag = { ints = { $i } } } "
    "end",
    "destroy(@e)",
    "if @e ~= hero then $1:destroy() note($1:alive()) note($1:has('A')) end",
    "do local e = $e e:add('B') local b = e.B b.i = $i; `e:remove('B')?destroy(e)?spawn('Orc')"
    "?e:remove('B') e:add('B')?$e:remove('B')` try(function() return b.i end) if e:has('B') then "
    "note(b.i) end end",
    "do local e = $e e:add('B') local b = e.B try(function() b.x = 1; $e:remove('B') b.x = b.x + 1 "
    "end) end",
    "do local e = $e if e ~= hero then e.parent = `hero?nil` end end",
    "if spend() then `$e?$e?world`:emit('Hit'`?, { i = $i, x = $n, friend = $e }?, {}, 1 / 60`) "
    "end",
    NULL,
};

static const char *const WORLD_LOOPS[] = {
    "for !e in world:each($q) do\nif not spend() then break end\n$Lend",
    "for !e in world:each{ 'A' } do\nlocal !c = $1.A\nif not spend() then break end\n$Lend",
    "for _, !e in ipairs(`$g.links?$e.children`) do\nif not spend() then break end\n$Lend",
    "for !i, `!i in ipairs($g.ints)?!c in ipairs($g.path)?!a in pairs($g.links)?!f in "
    "ipairs($g.reals)` do\n$Lend",
    "for !s, !i in pairs(copy($g.notes)) do\n$Lend",
    NULL,
};

static const char *const WORLD_SCANS[] = {
    "for a in world:each($q) do for b in world:each{ 'B' } do if a ~= b then @f = $1 + a.A.x * "
    "b.B.i end end end",
    "for !e in world:each($q) do $;$1.A.`x = $n?i = $i?on = $b` end",
    "for k, v in pairs($g.`notes?spot`) do note(k) note(v) end",
    "do local step = world:each($q) note(step()) note(step()) end",
    NULL,
};

#define OPERATOR " `+?-?*?/?//?%?^?&?|?~?<<?>>` "
#define OPERAND "`i?j?j?f?3?(-1)?64?0.5`"

/* Expressions alone give each operator few turns at the edges. */
static const char *const ARITHMETIC[] = {
    "for n = 1, 5 do local i, j, f = INTEGER_EDGES[turn() % 14 + 1], n * 31 % 67 - 3, n - 2.0 "
    "try(function() note(i" OPERATOR "j) note(" OPERAND OPERATOR "i) note(f" OPERATOR OPERAND
    ") return " OPERAND OPERATOR OPERAND " end) end",
    "try(function() local get\nfor n = 2, 0, -1 do\nnote(n)\nlocal a, b = @i, n + 0\nget = "
    "function() return a, b end\nlocal guard <close> = closer(function() note_all(get()) end)\n"
    "local c = a `//?%` 3\nif a ~= n then c = c `//?%` (b + 1) end\nc = a `//?%` `b?b?0`\nend end)",
    NULL,
};

/* With no other NaN in them, these have signs that must agree. */
static const char *const NANS[] = {
    "do local z = @i * 0 / 0 if z ~= z then note(tostring(`- z?z + 1?2 * z?math.abs(z)?z % 2?z // 1"
    "?math.max(z, 1.0)?math.min(1.0, z)?math.sqrt(z)?z ^ 2?1 - z`)) end end",
    NULL,
};

/* NOLINTEND(bugprone-suspicious-missing-comma) */

const StatementRules GRAMMAR_STATEMENTS[STATEMENT_TOPICS] = {
    {DECLARATIONS, NEEDS_NOTHING, 30, false},
    {ASSIGNMENTS, NEEDS_NOTHING, 40, false},
    {TABLES, NEEDS_NOTHING, 25, false},
    {METATABLES, NEEDS_NOTHING, 12, false},
    {CALLS, NEEDS_NOTHING, 20, false},
    {FUNCTIONS, NEEDS_DEPTH, 12, false},
    {VARARGS, NEEDS_VARARGS, 60, false},
    {BRANCHES, NEEDS_DEPTH, 20, false},
    {LOOPS, NEEDS_LOOP_DEPTH, 30, false},
    {BREAKS, NEEDS_LOOP, 8, false},
    {PROTECTED, NEEDS_DEPTH, 8, false},
    {ERRORS, NEEDS_NOTHING, 8, false},
    {REPLACEMENTS, NEEDS_NOTHING, 4, false},
    {FIELDS, NEEDS_NOTHING, 25, false},
    {CONTAINERS, NEEDS_NOTHING, 15, false},
    {STRUCTURE, NEEDS_NOTHING, 15, false},
    {WORLD_LOOPS, NEEDS_LOOP_DEPTH, 12, false},
    {WORLD_SCANS, NEEDS_NOTHING, 4, false},
    {GRAMMAR_TRAPS, NEEDS_NOTHING, 30, false},
    {NANS, NEEDS_NOTHING, 1, false},
    {ARITHMETIC, NEEDS_NOTHING, 10, true},
    {GRAMMAR_BARRIERS, NEEDS_NOTHING, 14, true},
    {GRAMMAR_WEAK_TABLES, NEEDS_NOTHING, 5, true},
    {GRAMMAR_STACKS, NEEDS_NOTHING, 12, true},
    {GRAMMAR_STRESSED_BODIES, NEEDS_DEPTH, 5, false},
    {GRAMMAR_INTERRUPTS, NEEDS_NOTHING, 1, false},
    {GRAMMAR_OPERATORS, NEEDS_NOTHING, 14, true},
    {GRAMMAR_CALLBACKS, NEEDS_DEPTH, 6, false},
    {GRAMMAR_PROTECTED_CALLS, NEEDS_NOTHING, 8, false},
    {GRAMMAR_STRINGS, NEEDS_NOTHING, 14, false},
    {GRAMMAR_KEYS, NEEDS_NOTHING, 12, true},
    {GRAMMAR_EVENTS, NEEDS_NOTHING, 6, false},
};
