/* The rules for expressions. Every one can stand as an operand. */
#include "support/random_program/grammar.h"

#include <stddef.h>

#define RULES(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *const INTEGERS[] = {
    "($i `+?-?*` $i)",
    "($i `+?-?*` $i)",
    "($i `+?-?*?//?%` `1?2?3?8?-1?-4?127?128?1000?0x100000000`)",
    "($i `//?%` ($i | 1))",
    "($i `&?|?~` `$i?$i?255?-2?3.0?($i % 9 + 0.0)`)",
    "($i `<<?>>` `$i?1?5?-3?63?64?($i & 7)`)",
    "(`1?-1?100` `<<?>>?-?*` $i)",
    "(`-?~` $i)",
    "#`$s?$l?$o?$g.ints?$g.links?$g.path?$e.children`",
    "$c.`i?k`",
    "int($n)",
    "math.`floor?ceil`(`$i?$i / 7?clamp($i * 0.3, -99, 99.5)`)",
    "math.abs($i)",
    "math.`min?max`($i`, $i?, $i?, $i, $i?`)",
    "math.random(`5?-3, 3?$i % 9 + 1?0?2.0?math.mininteger, $i`)",
    "($b and $i or $i)",
    "select('#', $m)",
    "($s:byte(`1?-1?$i`) or 0)",
    "($s:find('`a?1?%d`') or 0)",
    "($g.ints[`1?2?$i % 5?$i?2.0`] or -1)",
    "($g.notes`.a?.b?[$s]` or -1)",
    "`world.tick?$e.id?world:count($q)?rawlen($l)`",
    "(`$t.n?$e.B and $e.B.i?math.tointeger($n)` or 0)",
    "(`'10'?'0x10'` `+?*?//` 3 + $i)",
    "`fib($i % 6)?count_down($i % 9, $i)?ping($i % 7)`",
    NULL,
};

static const char *const FLOATS[] = {
    "($f `+?-?*?/` $n)",
    "($n `+?-?*?/` $f)",
    "($f `+?-?*?/?//?%?^` `2?0.5?-3?1.5?1`)",
    "(`2?0.5?-3` `+?-?*?/?//?%?^` $f)",
    "($n `/?^` $n)",
    "($f `//?%` $n)",
    "(- $f)",
    "math.`sqrt?sin?cos?tan?asin?acos?atan?exp?log`($n)",
    "math.`sqrt(math.abs($n))?abs($f)?atan($n, $n)?log($n, 2)?fmod($f, $n)?random()?pi`",
    "math.`min?max`($f, $f)",
    "$c.`x?f`",
    "$c.`x?f`",
    "$c[`'x'?$b and 'x' or 'f'`]",
    "($g.reals[`1?$i % 4`] or 0.5)",
    "($b and $f or $f)",
    "`world.time?world:prefab('Orc').A.x?$o:norm()`",
    NULL,
};

static const char *const NUMBERS[] = {
    "$i",
    "$f",
    "($n `+?-?*` $n)",
    "($n `+?-?*?//?%` `1?2?-3?2.5`)",
    "(- $n)",
    "($b and $i or $f)",
    "math.`floor?ceil?abs`($n)",
    "math.`min?max`($n, $n`??, $n?, $n, $n, $n`)",
    "(math.modf($n))",
    "clamp($n, $n, $n)",
    "`$t?$o`.`x?y`",
    "$l[`1?1.0`]",
    "@l[`#$1?$i % #$1 + 1`]",
    "($l[`2?3?$i?$n?$i % 4 + 0.0`] or 0)",
    "(tonumber($t[$k]) or 0)",
    "(@p($n, $n))",
    "(@p($n, $n))",
    "($p($n, $n`??, $a?, $m`))",
    "`sum($n, $n, $n)?sum()?sum(table.unpack($l))?(pass($n, $m))?(select(-1, $a, $n))`",
    "$o`:dot($o)?:size()?($n)?.missing_is_seven?[$i]`",
    "(assert($n`?, 'no'?, $m`))",
    "`lib.scale?SHARED?(tonumber($s) or 1)`",
    NULL,
};

static const char *const STRINGS[] = {
    "cut($s .. `$s?$i?$i .. $s?1.5?'-' .. $s .. $i`)",
    "('k' .. $i % 4)",
    "$s:`upper()?lower()?reverse()?sub(2)?sub($i, $i)?rep(2):sub(1, 50)`",
    "('`%d?%5d?%x`'):format($i)",
    "`type($a)?tostring($i)?tostring($b)?math.type($n)?string.char(97 + $i % 26)`",
    "$c.`label?mode`",
    "`$e.A.tint?$e.A.file?($e.A.kind or 'none')?($e.name or $e.prefab or '')`",
    "($g.names[`1?$i % 3`] or 'none')",
    "($b and $s or $s)",
    "`($o .. $s)?($i .. $o)?$o:name()?($s .. 'x' .. $o)`",
    "cut($s:gsub('%a', function(!s) return $1 .. #$1 end))",
    "cut(table.concat({ $s, $i, $s }, ','))",
    NULL,
};

static const char *const BOOLEANS[] = {
    "($n `<?<=?>?>=?==?~=` $n)",
    "($i `<?<=?>?>=?==?~=` $i)",
    "($f `<?<=?>?>=?==?~=` $f)",
    "($n `<?<=?>?>=?==?~=` `0?1?-2?3.0?0.5?1000`)",
    "($i % `2?3` == 0)",
    "($s `<?<=?==?~=` $s)",
    "($a `==?~=` `$a?$a?nil?true?false?'a'?1?2.5`)",
    "($o `<?<=?>?==?~=` $o)",
    "($o `<?<=?>?>=` `1?2.0?$n`)",
    "(`$e == $e?$t == $t?$l ~= $l?$p == $p?$c == $c?$g.ints == $g.ints?rawequal($a, $a)`)",
    "(not `$a?$b`)",
    "($b `and?or` $b)",
    "$c.on",
    "($c.mode == '`idle?walk?run`')",
    "@e:`alive()?has('B')?has('Tag')?has('A')?has($b and 'B' or 'Tag')?is('Orc')`",
    "(`$e.B?$e.Tag?$c.friend?$e.parent?$t[$k]?next($t)` `==?~=` nil)",
    "(type($a) == '`number?table?nil`')",
    "(math.random() < 0.5)",
    "MOVERS:matches($e)",
    NULL,
};

static const char *const ANYTHING[] = {
    "`$i?$f?$n?$s?$b`",
    "`$i?$f?$n?$s?$b`",
    "`$l?$t?$o?$e?$p`",
    "($a `and?or` $a)",
    "($b and $a or $a)",
    "`$t[$k]?$t.z?$l[$i]?rawget($t, $k)?by_object[@t]?by_object[@p]`",
    "`$c.friend?$e.parent?$e.B?$g.links[$i % 4]?world:first($q)?$g.flags[1]?$g.modes[1]`",
    "(`pass($m)?select(2, $a, $m)?nothing($m)`)",
    "MIXED[$i % 12]",
    "MIXED[turn() % 12]",
    NULL,
};

static const ExpressionRules EXPRESSIONS[] = {
    {'i', RULES("@i", "@i", "@i", "`0?1?2?3?5?7?(-1)?(-6)?100?70000`"),
     "`math.maxinteger?math.mininteger?(1 << 53)?((1 << 53) + 1)?(-(1 << 53) - 1)?0x7fffffff"
     "?0x80000000?(-0x80000000)?0xffffffff?64?(-64)?0`",
     INTEGERS},
    {'f', RULES("@f", "@f", "@f", "`0.5?1.0?2.0?(-1.5)?0.1?3.25?1e3`"),
     "`(0/0)?(-0.0)?0.0?math.huge?(-math.huge)?(2^53)?(2^63)?(-2^63)?1e308?5e-324?3.4028236e38"
     "?(-0.5)?16777217.0`",
     FLOATS},
    {'n', RULES("@n", "@n", "$i", "$f"), NULL, NUMBERS},
    {'s', RULES("@s", "@s", "('`a?b?x??12?idle?k1`')"), "`LONG?(LONG .. '')?('a\\0b')?('__index')`",
     STRINGS},
    {'b', RULES("@b", "@b", "(@i `<?>?==` $i)", "(@n < $n)", "`true?false`"), NULL, BOOLEANS},
    {'a', RULES("@a", "@a", "`nil?false?$n?$s`"), NULL, ANYTHING},
    {'k', RULES("'`a?b?z`'", "`1?2?3?2.0?-1?0?2.5?true`", "@i", "@e"), "`LONG?1 << 40?2^53`",
     RULES("($i % 6)", "('k' .. $s:sub(1, 1))", "$b", "$e", "($i % 4 / 2)")},
    {'m', RULES("$a", "$a, $a"), NULL,
     RULES("$a, $m", "pass($m)", "nothing()", "@p($n, $n)", "table.unpack($l)", "some($i % 4, $m)",
           "pcall(@p, $n, $n)", "$s:byte(1, 3)", "ipairs(@l)")},
    {'l', RULES("@l"), NULL,
     RULES("@l", "({ $n`?, $n?, $n, $n?, $i, $i, $i, $f` })", "({ $n, sum($n), pass($n, $n) })",
           "({ table.unpack($l) })", "({ [1] = $n, [2] = $n })", "table.pack($n, $n)",
           "table.move($l, 1, 1, 1, {})", "map($l, $p)", "($b and $l or $l)",
           "({ $n, table.unpack(SIXTY, 1, $i % 9) })")},
    {'t', RULES("@t"), NULL,
     RULES("@t", "({ x = $n, y = $n })", "({ y = $n, `z = $a?n = $i?a = $a, b = $a`, x = $n })",
           "({ $a, $a, x = $n, [$k] = $a, y = $n })", "setmetatable({ x = $n }, DEFAULTS)",
           "setmetatable({}, { __index = `t_base?function(_, k) return t_base[k] end` })",
           "watched({ x = $n, y = $n })", "($b and $t or $t)")},
    {'o', RULES("@o"), NULL,
     RULES("`Vec?Sub?Leaf`.new($n, $n)", "($o `+?-` $o)", "($o `*?/?%?//?^` `$n?2?0.5`)",
           "(`$n?2?1.5` * $o)", "($o `&?|?~?<<?>>?+?-` `$i?1?300`)", "(`1?$i` `<<?+?&` $o)",
           "(`-?~` $o)", "$o:scaled($n)", "setmetatable({ x = $n, y = $n }, `Vec?Sub`)")},
    {'p', RULES("@p", "@p", "`math.max?math.min?sum?pass`"), NULL,
     RULES("@p", "OPERATIONS[`$i?turn()` % #OPERATIONS + 1]", "adder($n)", "($b and $p or $p)",
           "(function(!n, !n) $;return $n`??, $a` end)",
           "(function(!n, !n) $;return @p($n, $n) end)")},
    {'e', RULES("live(@e)", "live(@e)", "hero", "pick($i)"), "@e",
     RULES("pick(`$i?turn()`)", "(`$c.friend?$e.parent?$g.links[1]?$e.children[1]` or hero)",
           "(world:`first($q)?find('orc')` or hero)", "live(@e)")},
    {'c', RULES("@c", "@c", "$e.A", "world.R"), NULL,
     RULES("$e.A", "$e.A", "$g.spot", "($g.path[`1?$i % 3`] or world.R)", "($b and $c or $c)",
           "$e[`'A'?('A'):upper()`]", "LOOK_ALIKE")},
    {'g', RULES("@g", "$e.Bag", "world.Store"), NULL, RULES("$e.Bag", "($b and $g or $g)")},
    {'q', RULES("{ '`A?B?Tag`' }", "{ 'A', 'B' }", "MOVERS"), NULL,
     RULES("{ all = { 'A' }, none = { '`B?Tag`' } }", "{ any = { 'B', 'Tag' } }",
           "MOVERS | aspect{ 'Tag' }", "{ $b and 'B' or 'Tag' }")},
    {'w', RULES("`(nil)?(false)?(true)?ODD?('odd')?('3')?(1.5)?hero?lib.absent`"), NULL,
     RULES("$w")},
};

const ExpressionRules *grammar_expressions(char type)
{
    const ExpressionRules *rules = EXPRESSIONS;
    while (rules->type != type) {
        rules++;
    }
    return rules;
}
