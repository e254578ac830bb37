/* Expands the grammar's rules into a program, keeping track of which variables are in scope. */
#include "base/random.h"
#include "support/random_program/grammar.h"
#include "support/random_program/random_program.h"

#include <ctype.h>
#include <lua.h>
#include <string.h>

enum {
    MOST_VARIABLES = 400,
    CROWDED_SCOPE = 90, /* Lua allows a function 200 variables, and 255 registers. */
    MOST_NAMES = 16,
    DEEPEST_BODY = 4,
    DEEPEST_LOOP = 2,
    RELEASE_WITH_FAULTY_CONCAT = 50404,
};

typedef struct Variable {
    char type;
    unsigned number;
} Variable;

/* What the statements at one place may do. */
typedef struct Place {
    unsigned depth;
    unsigned loop_depth;
    bool is_in_loop;
    bool has_varargs;
} Place;

typedef struct Writer {
    Random random;
    Buffer *out;
    Variable scope[MOST_VARIABLES];
    unsigned scope_count;
    unsigned last_number;
    Place place;
    int statements_left;
    /* The program's character. Each rarity is one in so many, or never if it is zero. */
    unsigned weights[STATEMENT_TOPICS];
    unsigned expression_depth;
    unsigned edge_rarity;
    unsigned mistake_rarity;
    bool joins_objects;
} Writer;

/* One use of a rule. */
typedef struct Use {
    unsigned depth; /* How much further its expressions may nest. */
    unsigned number;
    const char *closing; /* For its "$)". */
    Variable names[MOST_NAMES];
    unsigned name_count;
    Variable declared[MOST_NAMES]; /* These aren't in scope yet. */
    unsigned declared_count;
} Use;

static const char *const TOP_LEVEL[] = {
    "local !i, !f, !n, !s = `1?-5?1 << 40`, `0.25?-2.0`, `7?1.5`, '`a?bc`'",
    "local !l, !t, !o = { 4, 5.5 }, { y = 1, x = 2, z = 3 }, Leaf.new(0.5, 3)",
    "local !p = function(!n, !n) $;return $n end",
    "local !p = function(!n, !n)\n$Ureturn $n`??, $a`\nend",
    "local !p = function(!n, ...)\n$Vreturn $n\nend",
    NULL,
};

static const char *const SYSTEMS[] = {
    "update = function(!f)\nfuel = 60\n$Bend",
    "update = function()\nfor !i = 1, 3 do\nfuel = 30\ntry(function()\n$Bend)\nend\nend",
    "aspect = $q, each = function(!e`?, !f?, !f, !a`)\n$Bend",
    "aspect = { 'A' }, each = function(!e, !f)\nlocal !c, !g = $1.A, $1.Bag\n$Bend",
    "aspect = { 'A' }, each = function(!e, ...)\n$Vend",
    "`?aspect = { 'B' }, `on = { Hit = function(e, hit)\nlocal !e, !i, !f = e or hit.friend or "
    "hero, hit.i, hit.x\n$Bend },\nupdate = function() pick(turn()):emit('Hit', { i = turns }) end",
    "`?aspect = { 'B' }, `on = { Told = function(e, told)\nnote(e) note(told.`x?i?label?mode`) "
    "note(told.`on?friend?k?f?ints[1]`) `?KEPT.event = told?note(told)?for k, v in pairs(told) do "
    "note(v) end?try(function() told.i = 1 end)?saved[2] = function() return told.i end?KEPT.ints "
    "= "
    "told.ints` note(KEPT.ints)\n$Bend },\nupdate = function() for n = 1, 2 do "
    "pick(n):emit('Told', { i = turn(), label = s0, ints = { n } }) end end",
    "on = { Told = function(_, told)\nnote(KEPT.event and KEPT.event.i) `KEPT.event = "
    "told?KEPT[1], KEPT.event = told.i, told?local kept = told KEPT.event = kept?KEPT.event = "
    "pass(told)?KEPT.event = b0 and told or told`\nend },\nupdate = function(!f) for _ = 1, 2 do "
    "world:emit('Told', { i = turn() }) end\n$Bend",
    "aspect = { 'B' }, added = function(!e)\n$Bend, removed = function(e, last)\nnote(e.id) "
    "note(last.B.i) note($n)\nend",
    "phase = 'draw', `update = function()?aspect = { 'A' }, each = function(e)`\nnote($n) "
    "note($a) note(@p($n, $n))\n$Bend",
    NULL,
};

static const char *const WRAPPINGS[][2] = {
    {"", ""},
    {"if turn() % 3 == 0 then", "end"},
    {"if turn() % 2 == 0 then note(0) else", "end"},
    {"for _ = 1, turn() % 3 do", "end"},
    {";(function()", "end)()"},
};

static void expand(Writer *writer, const char *rule, unsigned depth);

static unsigned below(Writer *writer, size_t count)
{
    return (unsigned)random_up_to(&writer->random, count - 1);
}

static bool happens(Writer *writer, unsigned rarity)
{
    return rarity != 0 && below(writer, rarity) == 0;
}

static const char *choose(Writer *writer, const char *const *rules)
{
    size_t count = 0;
    while (rules[count]) {
        count++;
    }
    return rules[below(writer, count)];
}

static void write_name(Writer *writer, Variable variable)
{
    buffer_format(writer->out, "%c%u", variable.type, variable.number);
}

/* The nearer in scope, the likelier. */
static Variable choose_variable(Writer *writer, char type)
{
    for (unsigned i = writer->scope_count; i-- > 0;) {
        if (writer->scope[i].type == type && happens(writer, 2)) {
            return writer->scope[i];
        }
    }
    return (Variable){type, 0};
}

static void bring_into_scope(Writer *writer, Use *use)
{
    for (unsigned i = 0; i < use->declared_count; i++) {
        ASSERT(writer->scope_count < MOST_VARIABLES);
        writer->scope[writer->scope_count++] = use->declared[i];
    }
    use->declared_count = 0;
}

static void write_expression(Writer *writer, char type, unsigned depth)
{
    bool may_be_wrong = !strchr("qkw", type);
    if (may_be_wrong && happens(writer, writer->mistake_rarity)) {
        type = 'w';
    }
    const ExpressionRules *rules = grammar_expressions(type);
    if (depth > 0 && !happens(writer, 4)) {
        expand(writer, choose(writer, rules->branches), depth - 1);
    } else if (rules->edge && happens(writer, writer->edge_rarity)) {
        expand(writer, rules->edge, 0);
    } else {
        expand(writer, choose(writer, rules->leaves), 0);
    }
}

static bool allows(const Writer *writer, StatementNeed need)
{
    const Place *place = &writer->place;
    bool may_nest = place->depth < DEEPEST_BODY && writer->statements_left > 0;
    switch (need) {
    case NEEDS_LOOP:
        return place->is_in_loop;
    case NEEDS_VARARGS:
        return place->has_varargs;
    case NEEDS_DEPTH:
        return may_nest;
    case NEEDS_LOOP_DEPTH:
        return may_nest && place->loop_depth < DEEPEST_LOOP;
    default:
        return true;
    }
}

static const char *choose_statement(Writer *writer, bool *is_costly)
{
    for (;;) {
        unsigned topic = below(writer, STATEMENT_TOPICS);
        const StatementRules *statements = &GRAMMAR_STATEMENTS[topic];
        if (below(writer, 60) >= writer->weights[topic] || !allows(writer, statements->need)) {
            continue;
        }
        const char *rule = choose(writer, statements->rules);
        if (writer->scope_count < CROWDED_SCOPE || strncmp(rule, "local", 5) != 0) {
            *is_costly = statements->is_costly;
            return rule;
        }
    }
}

static void write_statement(Writer *writer)
{
    bool is_costly;
    const char *rule = choose_statement(writer, &is_costly);
    writer->statements_left--;
    buffer_add(writer->out, is_costly ? "if afford() then " : "");
    expand(writer, rule, 1 + below(writer, writer->expression_depth));
    buffer_add(writer->out, is_costly ? " end;\n" : ";\n");
}

/* Some variables are left unread, so that they die early. */
static void write_notes(Writer *writer, unsigned first)
{
    for (unsigned i = first; i < writer->scope_count; i++) {
        if (!happens(writer, 4)) {
            buffer_add(writer->out, strchr("lto", writer->scope[i].type) ? "dump(" : "note(");
            write_name(writer, writer->scope[i]);
            buffer_add(writer->out, writer->scope[i].type == 'p' ? "(1, 2.5))\n" : ")\n");
        }
    }
}

static void write_body(Writer *writer, char kind)
{
    Place outer = writer->place;
    Place *place = &writer->place;
    unsigned first = writer->scope_count;
    buffer_add(writer->out, ";"); /* A statement may start with a bracket. */
    place->depth++;
    if (kind == 'L') {
        place->loop_depth++;
        place->is_in_loop = true;
    } else if (kind != 'B') {
        place->is_in_loop = false;
        place->has_varargs = kind == 'V';
        /* Functions call each other from loops, so their work must have a bound. */
        buffer_add(writer->out, "if not spend() then return 0 end\n");
    }
    for (unsigned count = 1 + below(writer, place->depth == 1 ? 7 : 4); count > 0; count--) {
        write_statement(writer);
    }
    write_notes(writer, first);
    writer->scope_count = first;
    writer->place = outer;
}

static void write_mark(Writer *writer, Use *use, char mark, char letter)
{
    if (mark != '$') {
        Variable variable = {letter, ++writer->last_number};
        if (mark == '@') {
            variable = choose_variable(writer, letter);
        } else {
            use->declared[use->declared_count++] = variable;
        }
        ASSERT(use->name_count < MOST_NAMES);
        use->names[use->name_count++] = variable;
        write_name(writer, variable);
    } else if (isdigit(letter)) {
        ASSERT((unsigned)(letter - '1') < use->name_count);
        write_name(writer, use->names[letter - '1']);
    } else if (letter == '#') {
        buffer_format(writer->out, "%u", use->number);
    } else if (letter == '.') {
        buffer_add(writer->out, writer->joins_objects ? ".." : "+");
    } else if (letter == '(') {
        const char *const *wrapping = WRAPPINGS[below(writer, COUNT_OF(WRAPPINGS))];
        buffer_add(writer->out, wrapping[0]);
        use->closing = wrapping[1];
    } else if (letter == ')') {
        buffer_add(writer->out, use->closing);
    } else if (islower(letter)) {
        write_expression(writer, letter, use->depth);
    } else {
        bring_into_scope(writer, use);
        if (letter != ';') {
            write_body(writer, letter);
        }
    }
}

static void write_text(Writer *writer, Use *use, const char *text, const char *end);

/* Returns what follows the closing mark. */
static const char *write_alternative(Writer *writer, Use *use, const char *text)
{
    const char *end = strchr(text, '`');
    size_t count = 1;
    for (const char *at = text; at < end; at++) {
        count += *at == '?';
    }
    for (unsigned skipped = below(writer, count); skipped > 0; skipped--) {
        text = strchr(text, '?') + 1;
    }
    write_text(writer, use, text, text + strcspn(text, "?`"));
    return end + 1;
}

static void write_text(Writer *writer, Use *use, const char *text, const char *end)
{
    while (text < end) {
        if (*text == '`') {
            text = write_alternative(writer, use, text + 1);
        } else if (strchr("$@!", *text)) {
            write_mark(writer, use, text[0], text[1]);
            text += 2;
        } else {
            buffer_append(writer->out, text++, 1);
        }
    }
}

static void expand(Writer *writer, const char *rule, unsigned depth)
{
    static const char definition[] = "local !p = function";
    Use use = {.depth = depth, .number = ++writer->last_number};
    unsigned scope_count = writer->scope_count;
    if (strncmp(rule, definition, strlen(definition)) == 0) {
        /* Its parameters are in scope within it, and its name only after it. */
        Variable function = {'p', use.number};
        buffer_format(writer->out, "local p%u = ", function.number);
        expand(writer, strstr(rule, "function"), depth);
        use.declared[use.declared_count++] = function;
    } else {
        write_text(writer, &use, rule, rule + strlen(rule));
    }
    writer->scope_count = scope_count;
    if (strncmp(rule, "local", 5) == 0) {
        bring_into_scope(writer, &use);
    }
}

static void choose_character(Writer *writer)
{
    static const unsigned edge_rarities[] = {0, 40, 12, 4};
    static const unsigned mistake_rarities[] = {0, 0, 0, 0, 600, 120};
    for (unsigned topic = 0; topic < STATEMENT_TOPICS; topic++) {
        /* The first two always stay, so that there is a statement to choose. */
        bool is_dropped = topic >= 2 && happens(writer, 3);
        writer->weights[topic] =
            is_dropped ? 0 : 1 + below(writer, GRAMMAR_STATEMENTS[topic].weight);
    }
    writer->expression_depth = 1 + below(writer, 3);
    writer->edge_rarity = edge_rarities[below(writer, COUNT_OF(edge_rarities))];
    writer->mistake_rarity = mistake_rarities[below(writer, COUNT_OF(mistake_rarities))];
}

void random_program_script(uint64_t seed, Buffer *out)
{
    Writer writer = {.random = random_seeded(seed), .out = out};
    choose_character(&writer);
    bool is_still = happens(&writer, 3);
    writer.joins_objects = is_still || LUA_VERSION_RELEASE_NUM != RELEASE_WITH_FAULTY_CONCAT;
    if (is_still) {
        buffer_add(out, RANDOM_PROGRAM_NEEDS_STILL_STACK);
    }
    buffer_add(out, GRAMMAR_PROLOGUE);
    buffer_format(out, "local FAR = %d\n", is_still ? 200 : 4200);
    for (unsigned count = below(&writer, 5); count > 0; count--) {
        writer.statements_left = 6;
        expand(&writer, choose(&writer, TOP_LEVEL), 2);
        buffer_add(out, "\n");
    }
    for (unsigned count = 1 + below(&writer, 3); count > 0; count--) {
        writer.statements_left = 14;
        buffer_format(out, "systems[#systems + 1] = { name = 's%u', ", count);
        expand(&writer, choose(&writer, SYSTEMS), 0);
        buffer_add(out, " }\n");
    }
    buffer_add(out, "systems[#systems + 1] = { name = 'report', update = function()\n"
                    "note_all(i0, f0, n0, s0, b0, a0, SHARED) dump(l0) dump(t0) dump(o0)\n");
    write_notes(&writer, 0);
    buffer_add(out, "end }\nsystems[#systems + 1] = { name = 'flush', update = lib.flush }\n"
                    "return systems\n");
}
