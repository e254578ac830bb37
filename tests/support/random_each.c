#include "support/random_each.h"

#include "base/random.h"
#include "support/support.h"

#include <string.h>

static const char SCENE[] =
    "components:\n"
    "  A: {x: float, y: float, f: f32, g: f32, i: int, j: int, k: i32, on: bool,\n"
    "      mode: {type: enum, values: [idle, walk, run]}}\n"
    "  B: {x: float, f: f32, k: i32, on: bool, gait: {type: enum, values: [run, idle, walk]}}\n"
    "  Extra: {x: float, f: f32, i: int, on: bool, label: string, friend: entity}\n"
    "  Tag: {}\n"
    "  Off: {}\n"
    "resources:\n"
    "  R: {x: {type: float, default: 0.25}, i: {type: int, default: 3}, on: bool, chosen: entity,\n"
    "      mode: {type: enum, values: [idle, walk, run]}}\n"
    "entities:\n"
    "  outsider: {A: {x: 2.5, i: 7}, Extra: {x: -1}}\n"
    "  hero: {A: {x: 1.5, f: 3, i: -2}, B: {x: 4}}\n"
    "systems: [churn.lua, subject.lua]\n";

static const char HELPERS[] =
    "local lib = { scale = 1.5, all = {} }\n"
    "function lib.clamp(x, low, high)\n"
    "  if x < low then return low elseif x > high then return high end\n"
    "  return x\n"
    "end\n"
    "function lib.lerp(a, b, t) return a + (b - a) * t * lib.scale end\n"
    "function lib.sorted(a, b) if a < b then return a, b end return b, a end\n"
    "function lib.unit(x) return lib.clamp(x, 0, 1.0) end\n"
    "function lib.some(p, a, b) if p then return a, b end return a end\n"
    "function lib.push(c, d) if d > 0 then c.x = c.x + d return true end end\n"
    "function lib.halve(n) if n > 9 then return lib.halve(n // 4) end return n end\n"
    "return lib\n";

/* Few worlds are large, since those take most of the time. */
static const char CHURN[] =
    "local all, random = require('lib').all, math.random\n"
    "local reals = { 0/0, 0.0, -0.0, 1/0, -1/0, 2^53, 2^53 + 2, -2^53, 2^53 - 1, 2^63, -2^63,\n"
    "  2^31, -2^31 - 1, 0.1, 16777217, 1e-45, 1e-40, 5e-324, 3.4028234e38, -0.5, 2^52 - 0.5,\n"
    "  3.4028235e38, 3.4028236e38, 1e308, -1e200 }\n"
    "local integers = { 0, -1, 63, 64, -64, 0x7fffffff, -0x80000000, 0x80000000, 1 << 53,\n"
    "  (1 << 53) + 1, (1 << 53) - 1, -(1 << 53) - 1, math.maxinteger, math.mininteger }\n"
    "local modes, edges, disorder = { 'idle', 'walk', 'run' }\n"
    "local function real(count)\n"
    "  if random() < edges then return reals[random(count or #reals)] end\n"
    "  return random(2) == 1 and random(-8, 8) / 2 or random() * 20 - 10\n"
    "end\n"
    "local function integer(count)\n"
    "  return random() < edges and integers[random(count or #integers)] or random(-9, 9)\n"
    "end\n"
    "local function coin() return random(2) == 1 end\n"
    "local fields = {\n"
    "  A = function() return { x = real(), y = real(), f = real(21), g = real(21), i = integer(),\n"
    "    j = integer(), k = integer(7), on = coin(), mode = modes[random(3)] } end,\n"
    "  B = function() return { x = real(), f = real(21), k = integer(7), on = coin(),\n"
    "    gait = modes[random(3)] } end,\n"
    "  Extra = function() return { x = real(), f = real(21), i = integer(), on = coin() } end,\n"
    "  Tag = function() end, Off = function() end }\n"
    "local names = { 'A', 'B', 'B', 'Extra', 'Tag', 'Off' }\n"
    "local function spawn(extras)\n"
    "  local e = world:spawn{ A = fields.A() }\n"
    "  if random() >= disorder then e:add('B', fields.B()) end\n"
    "  if random() < extras then e:add('Extra', fields.Extra()) end\n"
    "  if coin() then e:add('Tag') end\n"
    "  all[#all + 1] = e\n"
    "end\n"
    "return {\n"
    "  start = function()\n"
    "    edges, disorder = ({ 0, 0.02, 0.1, 0.4 })[random(4)], ({ 0, 0.03, 0.1, 0.5 })[random(4)]\n"
    "    local extras = ({ 0, 0.5, 0.5, 1 })[random(4)]\n"
    "    local size = random(100)\n"
    "    for _ = 1, size == 1 and random(500, 2200) or random(size < 15 and 250 or random(40)) do\n"
    "      spawn(extras)\n"
    "    end\n"
    "    world.R.chosen = all[random(#all)]\n"
    "  end,\n"
    "  update = function()\n"
    "    for _ = 1, math.ceil(math.min(#all, 500) * disorder / 2) do\n"
    "      local e, name = all[random(#all)], names[random(#names)]\n"
    "      if not e:alive() then spawn(0.5)\n"
    "      elseif random(5) == 1 and e ~= world.R.chosen then e:destroy()\n"
    "      elseif e:has(name) and e ~= world.R.chosen and coin() then e:remove(name)\n"
    "      else e:add(name, fields[name]()) end\n"
    "    end\n"
    "    world.R.x, world.R.on, world.R.mode = real(), coin(), modes[random(3)]\n"
    "  end }\n";

/* From here on, $ and a letter stands for a random choice from that letter's rule. */
static const char SCRIPT[] =
    "local lib = require 'lib'\n"
    "local clamp, floor, all = lib.clamp, math.floor, lib.all\n"
    "local u, count, flag, state = $c, $k, true, 'walk'\n"
    "local config = setmetatable({ x = $c, deep = { n = $k }, 2, 0.5 }, { __index = { y = $c } })\n"
    "local computed = setmetatable({}, { __index = function() count = count + 1 return 1 end })\n"
    "local speeds = { idle = 0, walk = 1.5, run = $c }\n"
    "local after = { idle = 'walk', walk = 'run', run = 'idle' }\n"
    "local acts = { idle = function(x) return x end, walk = math.abs,\n"
    "  run = function(x) return lib.unit(x) end }\n"
    "local tagged, hero, outsider, fixed = aspect{ 'A', 'Tag' }\n"
    "local function other(e, step)\n"
    "  local o = all[(e.id + step) % #all + 1]\n"
    "  return o:has('A') and o or e\n"
    "end\n"
    "return { aspect = { all = { 'A', 'B' }, none = { 'Off' } },\n"
    "loaded = function()\n"
    "  hero, outsider, fixed = world:find('hero'), world:find('outsider'), world.R.chosen\n"
    "end,\n"
    "update = function() print(u, count, flag, state, config.x) end,\n"
    "each = function(e, dt)\n"
    "local A, a, b, n, p, s = e.A, e.A.x, 0, e.A.j, e.B.on, e.B.gait\n"
    "$T\n$T\n$T\n$W\n"
    "e.B.x, e.A.j, e.B.on, e.B.gait = $l, n, p, s\n"
    "end }\n";

/* Choices are parted by semicolons. When the depth runs out, only `plain` ones are taken. */
typedef struct Rule {
    char letter;
    const char *plain;
    const char *nested;
} Rule;

static const Rule RULES[] = {
    /* Constants: any number, and an integer. */
    {'c', "0;1;2;-3;0.0;(-0.0);0.5;2.0;-1.5;0.1;10;1000;1e30;(0/0);math.huge;2^53;$k", NULL},
    {'k', "1;2;3;-1;-2;5;7;63;200;-129;70000;$K", NULL},
    {'K', "0;64;0x7fffffff;(1 << 53);((1 << 53) + 1);math.maxinteger;math.mininteger", NULL},
    /* An integer about where doubles stop being exact, and a float there. */
    {'h', "((1 << 53) + A.k % 4 - 1);(A.k % 4 - 2 - (1 << 53));(math.maxinteger - A.k % 2)", NULL},
    {'H', "2^53;(-2^53);2^63;(A.on and $h or 2^53);(A.on and 2^53 or $h)", NULL},
    {'l', "a;b;a + b;1 / b", NULL},
    {'E', "hero;outsider;fixed;world.R.chosen;world:find('hero');(world:first(tagged) or hero)",
     NULL},
    {'u', "dt;u;config.x;config.y;config[2];world.R.x;world.time;lib.scale;$E.A.x;$E.A.f", NULL},
    {'o', "+;-;*;+;-;*;/;%;//", NULL},
    {'r', "<;<=;>;>=;==;~=", NULL},
    {'m', "sqrt;abs;abs;sin;cos;tan;asin;acos;atan;exp;log;deg;rad;floor;ceil", NULL},
    /* Any number. */
    {'N', "a;b;e.A.x;A.y;e.A.f;A.g;e.B.x;e.B.f;$u;$c;$c;$I",
     "($N $o $N);($N $o $N);($N $o $c);($c $o $N);($N + $N * $N);($N - $N * $N);($M $o $M);"
     "($M $o $I);(- $N);(- $M);(($N) ^ $N);(($N) ^ 2);$M;math.$m($N);math.$m($M);math.atan($N, $N);"
     "math.log($N, $N);math.fmod($N, $N);math.fmod($M, $k);(math.modf($N));"
     "math.max(math.modf($N));lib.lerp($N, $N, $N);math.min(lib.sorted($N, $N));"
     "acts[$S]($N);(e.Extra and e.Extra.x or $N);(e:has('Extra') and e.Extra.f or $N);"
     "assert($N, 'never');(1 / $M);(e.Extra or e.B).x"},
    /* An integer in some lanes and a float in others. */
    {'M', "b;speeds[$S];(p and $k or 0.5);(A.on and A.i or A.y)",
     "($B and $N or $I);($B and $I or $N);math.max($N, $I);math.min($I, $N, $N);"
     "clamp($N, $k, $N);lib.unit($N);$H;(math.tointeger($N) or $N);($M * $I)"},
    /* An integer. */
    {'I', "n;e.A.i;A.j;e.A.k;e.B.k;e.id;$k;$k;count;config.deep.n;world.R.i;world.tick;$E.A.i",
     "($I + $I);($I - $I);($I * $I);($I // $D);($I % $D);($I & $I);($I | $k);($I ~ $I);(~ $I);"
     "(- $I);($I << $I);($I >> $I);($I >> $k);($I << $k);($k << $I);math.abs($I);math.max($I, $I);"
     "math.fmod($I, $D);($B and $I or $I);(math.tointeger($N) or $I);floor(clamp($N, -99, 99));"
     "(e.Extra and e.Extra.i or $I);(($I % 9 + 0.0) | $I);(config[$B and 1 or 2] // 1 | 0)"},
    {'D', "$k;$k;($I | 1);($I | 1);$I", NULL},
    /* A boolean. */
    {'B',
     "p;e.A.on;e.B.on;flag;world.R.on;e:has('Tag');(A.x > 0);(A.i < A.k);(e == $E);$E:has('Tag')",
     "($N $r $N);($N $r $N);($N $r $c);($c $r $N);($I $r $I);($I $r $N);($M $r $I);($I $r $k);"
     "($h $r $H);($H $r $h);(not $V);($B and $B);($B or $B);($B == $B);($S == $S);($S ~= "
     "'run');($V == $V);($V ~= nil);"
     "(math.type($N) == 'integer');(math.type($M) == 'float');math.ult($I, $I);e:alive();"
     "(e.Extra ~= nil and e.Extra.on)"},
    /* An enum's value. */
    {'S', "s;e.A.mode;e.B.gait;'idle';'run';state;world.R.mode", "after[$S];($B and $S or $S)"},
    /* A value of any type. */
    {'V', "$B;$B;$N;$S;nil;e.Extra;e.Tag;config.missing;false",
     "($V and $V);($V or $V);($B and $V);math.tointeger($N);(lib.some($B, $V, $V))"},
    {'C', "$B;$B;$B;$V;$B and $V;$V or $B;not ($B and $B)", NULL},
    /* A write to the entity. */
    {'W',
     "e.A.x = $N;A.y = $N;e.A.f = $N;A.g = A.g + $N * dt;e.B.f = $M;e.A.i = $I;e.A.k = $I % 1000;"
     "A.i = $B and $h or 2.0;e.B.k = $I;e.A.on = $B;e.A.mode = $S;A.x, A.y = A.y, A.x;A.f, A.g = "
     "A.g, A.f;A.y = $u;"
     "A[$B and 'x' or 'y'] = $N;A.i = clamp($N, -5, 5) // 1;p = lib.push(e.Extra or A, $N) or p;"
     "if e.Extra then e.Extra.x = $N e.Extra.on = $B end;"
     "if e:has('Extra') then e.Extra.i, e.Extra.f = $I, $N end",
     NULL},
    /* A statement. */
    {'T', "$W;$W;$W;a = $N;b = $M;n = $I;p = $B;s = $S;a, b = lib.sorted($N, $N)",
     "if $C then\n$T\nend;if $C then\n$T\n$T\nelse\n$T\nend;"
     "if $C then\n$T\nelseif $C then\n$T\nelseif $C then\n$T\nelse\n$T\nend;"
     "if $B and $B then\n$T\nreturn\nend;do local a, v = $N, $V\n$T\nb = v and a or b end;"
     "do if $C then goto skip end\n$W\n::skip:: end;a, b = math.modf($N);"
     "if $R then\n$X\nend;if $R then\n$T\ndo $X end\n$T\nend;if $R then\n$X\nreturn\nend"},
    /* A condition that few entities meet. */
    {'R', "e.id % 7 == 3;e.id % 61 == 5;A.k == 2;A.y > 8;A.k > 5 and $B;e == fixed", NULL},
    /* What sends an entity to the VM. */
    {'X',
     "print(e.id, $N, $V == nil, other(e, -1).A.x, other(e, 1).A.x);e:destroy();"
     "other(e, $k):destroy();all[#all + 1] = world:spawn{ A = { x = $N }, B = {} };"
     "other(e, 2):destroy() world:spawn{ A = {}, B = { x = 1 } };"
     "for _ = 1, 40 do world:spawn{ A = {}, Extra = {} } end;"
     "$O:add('$Y');$O:add('$Y');$O:remove('$Y');$O:remove('$Y');"
     "do local o = other(e, $k) o:remove('B') o:add('B', { k = 4 }) end;"
     "for _, o in ipairs(all) do if o:has('A') then o.A.x = n end end;$O.A.x = $N;$O.A.i = "
     "$I;$O.A.on = $B;for i = 1, 80 do other(e, i).A.y = i end;"
     "u = $N;u = $M;count = count + 1;flag = not flag;state = $S;config.x = $M;config.y = $N;"
     "config.missing = $B or nil;config = { x = 1, y = 2.5, deep = { n = n }, 3, 4 };"
     "world.R.x = $N;world.R.i = $I;world.R.chosen = other(e, $k);fixed = other(e, $k);"
     "speeds.walk = $N;lib.scale = $N;floor = math.ceil;clamp = math.max;acts.idle = math.sin;"
     "for i = 1, 3 do a = a + i end;while n > 0 and n < 9 do n = n - 2 end;n = lib.halve(n);"
     "a = math.random();a = a + computed.x;a = math.max(lib.some($B, $N, $N));a = '2' * a;"
     "if e.Extra then e.Extra.label = s .. n e.Extra.friend = e end;p = e.name == 'hero';$Z;$Z",
     NULL},
    {'O', "e;other(e, 1);other(e, $k);other(e, 600);$E", NULL},
    {'Y', "B;Extra;Tag;Off", NULL},
    /* What may well be an error. */
    {'Z',
     "error('stop at ' .. e.id);assert($V, 'refused');assert($B);a = e.Extra.x;A.i = $N;A.k = $N;"
     "A.on = $V;A.mode = $B and 'fly' or s;a = $V + 1;p = $V < 1;n = $N | 1;a = A.missing;"
     "a = undeclared;a = world:find('nobody').A.x;a = world.R.missing;u = nil;A.x = $V;a = $V",
     NULL},
};

enum {
    SHALLOWEST = 1,
    DEEPEST = 3,
};

static uint32_t count_choices(const char *choices)
{
    uint32_t count = choices != NULL;
    for (; choices && *choices; choices++) {
        count += *choices == ';';
    }
    return count;
}

static const char *choose(Random *random, const char *choices)
{
    for (uint64_t skip = random_up_to(random, count_choices(choices) - 1); skip > 0; skip--) {
        choices += strcspn(choices, ";") + 1;
    }
    return choices;
}

static const Rule *rule_for(char letter)
{
    const Rule *rule = RULES;
    while (rule < RULES + COUNT_OF(RULES) - 1 && rule->letter != letter) {
        rule++;
    }
    assert_int_equal(rule->letter, letter);
    return rule;
}

static void expand(Random *random, const char *text, int depth, Buffer *out)
{
    for (;; text += 2) {
        size_t length = strcspn(text, "$;");
        buffer_append(out, text, length);
        text += length;
        if (*text != '$') {
            return;
        }
        const Rule *rule = rule_for(text[1]);
        bool nests = rule->nested && depth > 0 && random_up_to(random, 2) > 0;
        /* A statement's depth isn't taken from its expressions every time, or they would be bare.
         */
        bool descends = nests && (rule->letter != 'T' || random_up_to(random, 3) > 0);
        expand(random, choose(random, nests ? rule->nested : rule->plain), depth - descends, out);
    }
}

void random_each_write_scene(void)
{
    write_file("scene.yaml", SCENE);
    write_file("lib.lua", HELPERS);
    write_file("churn.lua", CHURN);
}

void random_each_script(uint64_t seed, Buffer *out)
{
    Random random = random_seeded(seed);
    expand(&random, SCRIPT, SHALLOWEST + (int)random_up_to(&random, DEEPEST - SHALLOWEST), out);
}
