/* Making symbols, choosing between them, and their truth and equality. */
#include "script/compiler/vector/symbols.h"

#include "base/bytes.h"
#include "script/compiler/vector/bail.h"
#include "script/compiler/vector/symbol_numbers.h"
#include "script/compiler/vector/translation.h"

#include <string.h>

enum {
    MOST_VALUES_SPELLED_OUT = 32
};

Symbol *symbol_of(Translation *t, SymbolKind kind, NodeId ref)
{
    Symbol *symbol = ARENA_NEW(t->scratch, Symbol, 1);
    *symbol = (Symbol){.kind = kind, .ref = ref, .uniform = NOT_FOUND};
    return symbol;
}

Symbol *symbol_string(Translation *t, const char *text, size_t length)
{
    Symbol *symbol = symbol_of(t, SYMBOL_STRING, NODE_ID_NONE);
    symbol->text = text;
    symbol->length = length;
    return symbol;
}

Symbol *symbol_integer(Translation *t, int64_t integer)
{
    return symbol_of(t, SYMBOL_INTEGER, graph_integer(&t->graph, integer));
}

static bool same_plain_value(const Symbol *a, const Symbol *b)
{
    bool by_ref =
        a->kind <= SYMBOL_FLOAT || a->kind == SYMBOL_SELF || a->kind == SYMBOL_OWN_COMPONENT;
    return a == b ||
           (a->kind == b->kind && ((by_ref && a->ref == b->ref && a->schema == b->schema) ||
                                   (a->uniform != NOT_FOUND && a->uniform == b->uniform)));
}

Symbol *symbol_choice(Translation *t, NodeId mask, Symbol *then, Symbol *otherwise)
{
    if (mask == NODE_ID_ALL || mask == NODE_ID_EMPTY || same_plain_value(then, otherwise)) {
        return mask == NODE_ID_EMPTY ? otherwise : then;
    }
    /* Booleans and one enum's values merge at once, so they never split a flow later. */
    if (then->kind == otherwise->kind &&
        (then->kind == SYMBOL_BOOLEAN ||
         (then->kind == SYMBOL_ENUM && then->type == otherwise->type))) {
        Symbol *merged =
            symbol_of(t, then->kind, graph_select(&t->graph, mask, then->ref, otherwise->ref));
        merged->type = then->type;
        return merged;
    }
    Symbol *choice = symbol_of(t, SYMBOL_CHOICE, NODE_ID_NONE);
    choice->mask = mask;
    choice->then = then;
    choice->otherwise = otherwise;
    return choice;
}

Symbol *symbol_opaque(Translation *t, const char *format, ...)
{
    Symbol *symbol = symbol_of(t, SYMBOL_OPAQUE, NODE_ID_NONE);
    va_list arguments;
    va_start(arguments, format);
    symbol->text = translation_format(t, format, arguments);
    va_end(arguments);
    return symbol;
}

Symbol *symbol_within(const Translation *t, const Flow *flow, Symbol *symbol)
{
    while (symbol->kind == SYMBOL_CHOICE) {
        if (graph_implies(&t->graph, flow->mask, symbol->mask)) {
            symbol = symbol->then;
        } else if (graph_excludes(&t->graph, flow->mask, symbol->mask)) {
            symbol = symbol->otherwise;
        } else {
            break;
        }
    }
    return symbol;
}

static NodeId enum_is(Translation *t, const Symbol *symbol, uint32_t index)
{
    return index == NOT_FOUND
               ? NODE_ID_EMPTY
               : graph_op(&t->graph, OP_INT_EQUAL, symbol->ref, graph_integer(&t->graph, index));
}

Symbol *symbol_spelled_out(Translation *t, Symbol *symbol)
{
    if (symbol->kind != SYMBOL_ENUM || symbol->type->count > MOST_VALUES_SPELLED_OUT) {
        return symbol;
    }
    Symbol *choice = NULL;
    for (uint32_t i = symbol->type->count; i-- > 0;) {
        Symbol *name = symbol_string(t, symbol->type->values[i], strlen(symbol->type->values[i]));
        choice = choice ? symbol_choice(t, enum_is(t, symbol, i), name, choice) : name;
    }
    return choice;
}

/* Whether the kernel is made for this outside value as it is now, though play may well change it.
 */
static bool is_open(const Translation *t, const Symbol *symbol)
{
    if (!t->kernel->explores || symbol->uniform == NOT_FOUND) {
        return false;
    }
    const Uniform *uniform = &t->kernel->uniforms.list.items[symbol->uniform];
    return uniform->source != UNIFORM_CONSTANT &&
           (uniform->shape == SHAPE_STRING || uniform->shape == SHAPE_NIL ||
            uniform->shape == SHAPE_ENTITY);
}

static NodeId either_way(Translation *t)
{
    return graph_input(&t->graph, t->graph.input_count++, LANE_MASK);
}

NodeId symbol_truth(Translation *t, const Flow *flow, Symbol *symbol)
{
    translation_spend(t, 1);
    symbol = symbol_within(t, flow, symbol);
    if (symbol->kind == SYMBOL_CHOICE && symbol_numeric(t, symbol)->culprit) {
        Flow side = {.mask = graph_and(&t->graph, flow->mask, symbol->mask)};
        NodeId then = symbol_truth(t, &side, symbol->then);
        side.mask = graph_and(&t->graph, flow->mask, graph_not(&t->graph, symbol->mask));
        return graph_select(&t->graph, symbol->mask, then,
                            symbol_truth(t, &side, symbol->otherwise));
    }
    if (symbol->kind == SYMBOL_OPAQUE) {
        bail_on(t, flow, symbol, "tests");
    }
    if (symbol->kind == SYMBOL_BOOLEAN) {
        return symbol->ref;
    }
    if (symbol->kind != SYMBOL_STRING && is_open(t, symbol)) {
        return either_way(t);
    }
    return symbol->kind == SYMBOL_NIL ? NODE_ID_EMPTY : NODE_ID_ALL;
}

/* NULL if nothing is left. */
static Symbol *without_false_sides(Translation *t, Symbol *symbol)
{
    if (symbol->kind != SYMBOL_CHOICE || !symbol_numeric(t, symbol)->culprit) {
        bool is_false = symbol->kind == SYMBOL_BOOLEAN && symbol->ref == NODE_ID_EMPTY;
        return is_false || symbol->kind == SYMBOL_NIL ? NULL : symbol;
    }
    translation_spend(t, 1);
    Symbol *then = without_false_sides(t, symbol->then);
    Symbol *otherwise = without_false_sides(t, symbol->otherwise);
    if (!then || !otherwise) {
        return then ? then : otherwise;
    }
    return symbol_choice(t, symbol->mask, then, otherwise);
}

Symbol *symbol_once_tested(Translation *t, Symbol *symbol, bool truth)
{
    if (!truth) {
        return symbol->kind == SYMBOL_BOOLEAN ? symbol_of(t, SYMBOL_BOOLEAN, NODE_ID_EMPTY)
                                              : symbol;
    }
    Symbol *true_sides = without_false_sides(t, symbol);
    return true_sides ? true_sides : symbol;
}

static Shape shape_of(const Translation *t, const Symbol *symbol)
{
    return symbol->kind == SYMBOL_OBJECT ? t->kernel->uniforms.list.items[symbol->uniform].shape
                                         : SHAPE_UNKNOWN;
}

static NodeId strings_equal(Translation *t, const Symbol *a, const Symbol *b)
{
    if (b->kind == SYMBOL_STRING && a->kind == SYMBOL_ENUM) {
        return enum_is(t, a, type_find_enum_value(a->type, b->text, b->length));
    }
    if (b->kind == SYMBOL_STRING && (is_open(t, a) || is_open(t, b))) {
        return either_way(t);
    }
    if (b->kind == SYMBOL_STRING) {
        return bytes_compare(a->text, a->length, b->text, b->length) == 0 ? NODE_ID_ALL
                                                                          : NODE_ID_EMPTY;
    }
    if (a->kind == SYMBOL_STRING) {
        return strings_equal(t, b, a);
    }
    if (type_same_layout(a->type, b->type)) {
        return graph_op(&t->graph, OP_INT_EQUAL, a->ref, b->ref);
    }
    NodeId equal = NODE_ID_EMPTY;
    for (uint32_t i = 0; i < a->type->count; i++) {
        NodeId other = enum_is(
            t, b, type_find_enum_value(b->type, a->type->values[i], strlen(a->type->values[i])));
        equal = graph_or(&t->graph, equal, graph_and(&t->graph, other, enum_is(t, a, i)));
    }
    return equal;
}

/* Symbols of different families are never equal. */
typedef enum Family {
    FAMILY_NIL,
    FAMILY_BOOLEAN,
    FAMILY_NUMBER,
    FAMILY_STRING,
    FAMILY_ENTITY,
    FAMILY_OTHER,
} Family;

static Family family_of(const Translation *t, const Symbol *symbol)
{
    switch (symbol->kind) {
    case SYMBOL_NIL:
        return FAMILY_NIL;
    case SYMBOL_BOOLEAN:
        return FAMILY_BOOLEAN;
    case SYMBOL_INTEGER:
    case SYMBOL_FLOAT:
    case SYMBOL_MIXED:
    case SYMBOL_CHOICE:
        return FAMILY_NUMBER;
    case SYMBOL_STRING:
    case SYMBOL_ENUM:
        return FAMILY_STRING;
    default:
        return symbol->kind == SYMBOL_SELF || shape_of(t, symbol) == SHAPE_ENTITY ? FAMILY_ENTITY
                                                                                  : FAMILY_OTHER;
    }
}

NodeId symbol_equals(Translation *t, const Flow *flow, Symbol *a, Symbol *b)
{
    Family family = family_of(t, a);
    if (a->kind == SYMBOL_OPAQUE || b->kind == SYMBOL_OPAQUE ||
        (family == FAMILY_OTHER && family_of(t, b) == family)) {
        bail_on(t, flow, b->kind == SYMBOL_OPAQUE ? b : a, "compares");
        return NODE_ID_NONE;
    }
    if (family != family_of(t, b)) {
        return NODE_ID_EMPTY;
    }
    switch (family) {
    case FAMILY_BOOLEAN:
        return graph_select(&t->graph, a->ref, b->ref, graph_not(&t->graph, b->ref));
    case FAMILY_NUMBER:
        a = symbol_number(t, flow, a);
        return number_compare(t, flow, OP_EQUAL, a, symbol_number(t, flow, b));
    case FAMILY_STRING:
        return strings_equal(t, a, b);
    case FAMILY_ENTITY:
        return graph_op(&t->graph, OP_INT_EQUAL, a->ref, b->ref);
    default:
        return NODE_ID_ALL;
    }
}
