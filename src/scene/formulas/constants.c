#include "scene/formulas/constants.h"

#include "scene/formulas/formula.h"
#include "scene/read/names.h"
#include "types/scalar.h"

/* One constant's mention of another. */
typedef struct Mention {
    Constant *constant;
    const Node *node;
    uint32_t offset;
} Mention;

typedef struct Frame {
    Constant *constant;
    uint32_t first_mention;
    uint32_t next_mention;
} Frame;

/* Depth first with its own stack, since a chain of constants can be as long as the file. */
typedef struct Walk {
    Reader *reader;
    Arena *scratch;
    ARRAY(Frame) frames;
    ARRAY(Mention) mentions; /* Of every open frame, in order. */
} Walk;

void constants_declare(Reader *reader, const Node *name)
{
    Definition *definition = reader->definition;
    if (!name_check_for_formulas(reader, name, "constant")) {
        return;
    }
    if (name->text[0] < 'a') {
        reader_error(reader, name->place,
                     "the name of a constant starts with a lower-case letter: write '%c%s'",
                     name->text[0] - 'A' + 'a', name->text + 1);
    }
    Constant *constant = ARENA_NEW(reader->arena, Constant, 1);
    *constant = (Constant){.name = name->text, .place = name->place};
    const Constant *namesake =
        names_add(&definition->constant_names, reader->arena, name->text, name->count, constant);
    if (namesake) {
        reader_report_duplicate(reader, name, "constant", namesake->place);
        return;
    }
    ARENA_PUSH(reader->arena, constant->nodes, node_value_of(name));
    ARENA_PUSH(reader->arena, definition->constants, constant);
}

bool constants_patch(Reader *reader, const Node *name)
{
    Constant *constant = names_find(&reader->definition->constant_names, name->text, name->count);
    if (constant) {
        ARENA_PUSH(reader->arena, constant->nodes, node_value_of(name));
    }
    return constant != NULL;
}

/* As in Lua, 2 is an integer and 2.0 a float. Words such as `nan` and `no` are text. */
static Datum read_by_looks(const Node *node)
{
    static const Type integer = {.kind = KIND_INT};
    static const Type real = {.kind = KIND_FLOAT};
    static const char *const truths[] = {"false", "true", "False", "True", "FALSE", "TRUE"};
    const char *text = node->text;
    Value value;
    for (size_t i = 0; i < COUNT_OF(truths); i++) {
        if (node_is(node, truths[i])) {
            return (Datum){.kind = DATUM_BOOL, .integer = (int64_t)i % 2};
        }
    }
    if ((strpbrk(text, "xX") || !strpbrk(text, ".eE")) &&
        scalar_parse(&integer, text, node->count, &value) == FIT_OK) {
        return datum_of_integer(value.integer);
    }
    if (strpbrk(text, ".0123456789") && scalar_parse(&real, text, node->count, &value) == FIT_OK) {
        return (Datum){.kind = DATUM_REAL, .real = value.real};
    }
    return datum_of_text(text, node->count);
}

static Datum read_scalar_value(Reader *reader, const Node *node)
{
    Datum value = {0};
    if (formula_starts(node) && !reader->from_save) {
        if (formula_evaluate(reader, node, &value) && value.kind == DATUM_NIL) {
            reader_error(reader, node->place,
                         "this formula gives nil, and a constant needs a value%s%s",
                         reader->why_nil ? "; " : "", reader->why_nil ? reader->why_nil : "");
        }
    } else if (!node_is_null(node)) {
        value = node->plain ? read_by_looks(node) : datum_of_text(node->text, node->count);
    } else if (!reader->from_save) {
        reader_error(reader, node->place, "a constant needs a value%s",
                     node->before_hashes
                         ? "; YAML takes what follows a # for a comment, so put it in quotes"
                         : "");
    }
    return value;
}

Datum constants_read_value(Reader *reader, const Node *node)
{
    if (node->kind == NODE_SCALAR) {
        return read_scalar_value(reader, node);
    }
    bool is_map = node->kind == NODE_MAP;
    size_t count = (size_t)node->count * (is_map ? 2 : 1);
    Datum *items = ARENA_NEW(reader->arena, Datum, count);
    uint32_t mistakes = reader->mistakes;
    for (size_t i = 0; i < count; i++) {
        const Node *item = &node->items[i];
        items[i] = is_map && i % 2 == 0 ? datum_of_text(item->text, item->count)
                                        : constants_read_value(reader, item);
        if (reader->mistakes != mistakes && formula_is_cut(item)) {
            return (Datum){0};
        }
    }
    if (is_map) {
        return datum_sorted_map(items, node->count);
    }
    return (Datum){.kind = DATUM_LIST, .count = node->count, .items = items};
}

static void warn_of_likely_slip(Reader *reader, Datum map, const Node *key)
{
    Suggestion suggestion = suggestion_for(key->text);
    for (uint32_t i = 0; i < map.count; i++) {
        suggestion_offer(&suggestion, datum_key(map, i)->text);
    }
    if (suggestion.nearest) {
        diag_warning(reader->diagnostics, key->place, "this adds the key '%s'%s", key->text,
                     suggestion_hint(&suggestion));
    }
}

static const char *sort_of(Datum datum)
{
    static const char *const sorts[] = {
        [DATUM_NIL] = "nil",       [DATUM_BOOL] = "true or false", [DATUM_INTEGER] = "a number",
        [DATUM_REAL] = "a number", [DATUM_TEXT] = "text",          [DATUM_LINK] = "text",
        [DATUM_LIST] = "a list",   [DATUM_MAP] = "a map"};
    return sorts[datum.kind];
}

/* With no type to check it by, `hard: no` or `--set waves.2=5` would pass in silence. */
static void warn_of_other_sort(Reader *reader, const Node *node, Datum earlier, Datum value)
{
    if (value.kind != DATUM_NIL && !formula_starts(node) &&
        strcmp(sort_of(earlier), sort_of(value)) != 0) {
        diag_warning(reader->diagnostics, node->place,
                     "this is %s, and it replaces %s; if you mean that, write it as a formula",
                     sort_of(value), sort_of(earlier));
    }
}

/* A map over a map changes only the keys that it has. `earlier` may be NULL. */
static Datum read_over(Reader *reader, const Node *node, const Datum *earlier)
{
    if (!earlier || earlier->kind != DATUM_MAP || node->kind != NODE_MAP) {
        reader->site = (Site){.inherited_datum = earlier, .what = "a constant"};
        Datum value = constants_read_value(reader, node);
        if (earlier) {
            warn_of_other_sort(reader, node, *earlier, value);
        }
        return value;
    }
    uint32_t count = earlier->count;
    Datum *pairs = ARENA_NEW(reader->arena, Datum, ((size_t)count + node->count) * 2);
    memcpy(pairs, earlier->items, (size_t)count * 2 * sizeof *pairs);
    for (uint32_t i = 0; i < node->count; i++) {
        const Node *key = node_key(node, i);
        const Datum *old = datum_find(*earlier, key->text, key->count);
        size_t at = old ? (size_t)(old - earlier->items) : (size_t)count++ * 2 + 1;
        if (!old) {
            warn_of_likely_slip(reader, *earlier, key);
        }
        pairs[at - 1] = datum_of_text(key->text, key->count);
        pairs[at] = read_over(reader, node_value_of(key), old);
    }
    return datum_sorted_map(pairs, count);
}

static void evaluate(Reader *reader, Constant *constant)
{
    uint32_t mistakes = reader->mistakes;
    for (uint32_t i = 0; i < constant->nodes.count && reader->mistakes == mistakes; i++) {
        const Datum earlier = constant->value;
        constant->value = read_over(reader, constant->nodes.items[i], i > 0 ? &earlier : NULL);
        constant->last_node_differs = !datum_equal(earlier, constant->value);
    }
    reader->site = (Site){0};
    constant->hash = datum_hash(0, constant->value);
    constant->state = reader->mistakes == mistakes ? CONSTANT_READY : CONSTANT_BROKEN;
}

static void push_mentions(Walk *walk, const Node *node)
{
    if (node->kind != NODE_SCALAR) {
        for (uint32_t i = 0; i < node->count; i++) {
            push_mentions(walk, node->kind == NODE_MAP ? node_value(node, i) : &node->items[i]);
        }
        return;
    }
    const Formula *formula = formula_starts(node) ? formula_compile(walk->reader, node) : NULL;
    for (uint32_t i = 0; formula && i < formula->expression.name_count; i++) {
        Mention mention = {formula->names[i].constant, node, formula->expression.names[i].offset};
        if (mention.constant) {
            ARENA_PUSH(walk->scratch, walk->mentions, mention);
        }
    }
}

static void open_constant(Walk *walk, Constant *constant)
{
    constant->state = CONSTANT_OPEN;
    ARENA_PUSH(walk->scratch, walk->frames,
               (Frame){constant, walk->mentions.count, walk->mentions.count});
    for (uint32_t i = 0; i < constant->nodes.count; i++) {
        push_mentions(walk, constant->nodes.items[i]);
    }
}

static void report_cycle(const Walk *walk, Mention closing)
{
    Reader *reader = walk->reader;
    if (!reader_wants_errors(reader)) {
        reader_error(reader, closing.node->place, "a constant can't depend on itself");
        return;
    }
    uint32_t first = walk->frames.count - 1;
    while (walk->frames.items[first].constant != closing.constant) {
        first--;
    }
    Buffer *message = reader_message(reader);
    buffer_add(message, "a constant can't depend on itself: ");
    for (uint32_t i = first; i < walk->frames.count && i < first + 20; i++) {
        buffer_format(message, "%s%s needs ", walk->frames.items[i].constant->name,
                      i > first ? ", which" : "");
    }
    buffer_add(message, walk->frames.count - first > 20 ? "more" : closing.constant->name);
    if (first + 1 == walk->frames.count && closing.node != closing.constant->nodes.items[0]) {
        buffer_add(message, "; in a patch, its earlier value is 'inherited'");
    }
    reader_report(reader, formula_place_at(closing.node, closing.offset));
}

static void walk_from(Walk *walk, Constant *root)
{
    open_constant(walk, root);
    while (walk->frames.count > 0) {
        Frame *frame = &walk->frames.items[walk->frames.count - 1];
        if (frame->next_mention == walk->mentions.count) {
            evaluate(walk->reader, frame->constant);
            walk->mentions.count = frame->first_mention;
            walk->frames.count--;
            continue;
        }
        Mention mention = walk->mentions.items[frame->next_mention++];
        if (mention.constant->state == CONSTANT_OPEN) {
            report_cycle(walk, mention);
        } else if (mention.constant->state == CONSTANT_UNREAD) {
            open_constant(walk, mention.constant);
        }
    }
}

void constants_evaluate(Reader *reader, Arena *scratch)
{
    const Definition *definition = reader->definition;
    Walk walk = {.reader = reader, .scratch = scratch};
    for (uint32_t i = 0; i < definition->constants.count; i++) {
        if (definition->constants.items[i]->state == CONSTANT_UNREAD) {
            walk_from(&walk, definition->constants.items[i]);
        }
    }
}
