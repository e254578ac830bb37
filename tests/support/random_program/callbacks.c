/* Rules for statements in which an operator or the library calls a script's function. */
#include "support/random_program/grammar.h"

#include <stddef.h>

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): a long rule takes several lines */

#define OPERATION                                                                                  \
    "`o == u?o ~= u?o == o?t_base == o?o ~= t_base?o < u?o <= u?u > o?o >= u?o < 1?o >= 2.0?-3 < " \
    "o?1.0 <= o?o > $n?$s <= o?#o?o $. u?o $. $s?$i $. o?'3' $. '4' $. o $. 1 $. 2?u $. o $. u?- " \
    "o?o // 0?o(n)`"
#define HANDLER                                                                                    \
    "`function(a, b) note(math.type(a) or type(a)) note(math.type(b) or type(b)) return n "        \
    "end?function() return MIXED[turn() % 11] end?nothing?function(a, b) return a == nil, b "      \
    "end?function() v = v + 1 return v % 2 == 0 end?function(...) return select('#', ...) "        \
    "end?function() return pass(false, 1) end?rawequal?function() error('refused', 2) end?Wide`"
#define LEAVE                                                                                      \
    "`?break?goto out$#?return v?return v?return v, n?return pass(v)?error('left')?error(ODD)?v "  \
    "= v + $w`"

const char *const GRAMMAR_OPERATORS[] = {
    "do local m, o = getmetatable(''), lib.with_all(function() return 1 end) for n = 1, 3 do "
    "try(function() return `'a' $. o?'a' < o?o $. 'a'?'a' $. 'b' $. o` end) m.__concat = n == 2 "
    "and lib.name or nil m.__lt = m.__concat and nothing end end",
    "do local l = { $o, $o, $o } try(function() table.sort(l) end) note(l[1].x) note(l[3].x) end",
    "do local v, n = 0, 1 local o = lib.with_all(" HANDLER
    ") local u = setmetatable({}, getmetatable(o)) try(function() for n = 1, 2 do note(" OPERATION
    ") if " OPERATION " then note(v) end end end) end",
    "do local v, n = 0, 1 local o, u = lib.with_all(" HANDLER "), lib.with_all(" HANDLER
    ") for n = 1, 4 do try(function() local a, b = v, " OPERATION " return a, b, v, " OPERATION
    " end) o, u = u, o end end",
    "do local o = lib.with_all(function() return 1 end) local m = getmetatable(o) local u = "
    "setmetatable({ 1 }, m) for n = 1, 4 do try(function() return o == u, #u, " OPERATION
    " end) if n == 2 then `m.__eq = nil?m.__le = nil?m.__lt = nothing?m.__len = nil?m.__concat = "
    "nil?setmetatable(o, nil)?setmetatable(u, Vec)?m.__eq, m.__len = nothing, nothing` end end end",
    "try(function() local v = $i for n = 1, 2 do local a <close> = closer(function() v = v * 2 "
    "end) local b <close> = "
    "`nil?false?closer(n)?closer(blame)?lib.with_all(note_all)?lib.with_all(type)` v = v + n if n "
    "== 2 then " LEAVE " end end ::out$#:: return v end)",
    "try(function() local v = 0 for n in step_to, 3, 0, closer(function() v = v + 10 note(v) end) "
    "do v = v + n if n == 2 then " LEAVE " end end ::out$#:: return v end)",
    "try(function() local o <close> = lib.with_all(note_all) getmetatable(o).__close = "
    "`nil?blame?function(_, e) note(e) end?5` return $m end)",
    NULL,
};

const char *const GRAMMAR_CALLBACKS[] = {
    "do local o = lib.with_all(function(!a, !a)\n$Ureturn $a\nend) note(`o == lib.with_all(pass)?o "
    "< o?1 <= o?#o?o $. 'x'?1 $. 2 $. o?o(1)?- o`) end",
    "do local o = lib.with_all(function(!a, !a)\n$Ureturn $b\nend) if `o ~= t_base?o > 2?o <= o` "
    "then note(1) end end",
    "do local guard <close> = closer(function(!n, !n)\n$Uend)\n$Bend",
    "note_all(('a1 b2'):gsub('`%a?(%a)%d?%w+`', function(!s)\n$Ureturn `$s?$i?nil?false`\nend))",
    "do local l = { 3, 1.5, 2 } table.sort(l, function(!n, !n)\n$Ureturn $1 < $2\nend) dump(l) end",
    "note_all(xpcall(function(!n, ...)\n$Vreturn ...\nend, note, n0, $m))",
    NULL,
};

const char *const GRAMMAR_PROTECTED_CALLS[] = {
    "note_all(pcall(`?pcall, ?pass, ``@p?@o?$w?error?blame?relay?nothing?type`, `$i % 4?$s, 2?$n, "
    "$n`))",
    "do local ok`?, a?, a, b, c` = pcall(some, turn() % 4, $a, $n) note(ok) end",
    "for n = 1, 4 do local v = n local ok, r = pcall(function(k) v = v + k if n % 2 == 0 then "
    "`error('even')?error(n)?error()?blame(2)?relay(3)?k = k + $w?k = k // (n - n)` end return v "
    "end, $i) note_all(ok, r, v) end",
    "do local function guarded(...) return pcall(...) end note_all(guarded(`guarded, "
    "??``blame?relay?some`, $i % 5)) end",
    "do local get note_all(pcall(function() local v = $n get = function() return v end v = v + 1 "
    "`error('x')?v = v .. {}?relay(1)` end)) note(sum(1, 2, 3)) note(get and get()) end",
    "note_all(xpcall(`blame?relay?$w?@p`, `pass?nothing?type?function(e) return e, 1 "
    "end?function(e) return select(2, pcall(error, e)) end`, $i % 4, $n))",
    "try(function() `pcall()?xpcall(pass)?xpcall(pass, $w)?return pcall(error)` end)",
    NULL,
};

/* NOLINTEND(bugprone-suspicious-missing-comma) */
