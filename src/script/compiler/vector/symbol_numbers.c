/* Lua's rules for integers and floats, on symbols. */
#include "script/compiler/vector/symbol_numbers.h"

#include "script/compiler/vector/bail.h"
#include "script/compiler/vector/symbols.h"
#include "script/compiler/vector/translation.h"

/* Integers up to this size, and no larger, are all exact as doubles. */
#define EXACT_LIMIT ((int64_t)1 << 53)

static NodeId op(Translation *t, Op operation, NodeId a, NodeId b)
{
    return graph_op(&t->graph, operation, a, b);
}

NodeId number_is_integer(const Symbol *number)
{
    if (number->kind == SYMBOL_MIXED) {
        return number->mask;
    }
    return number->kind == SYMBOL_INTEGER ? NODE_ID_ALL : NODE_ID_EMPTY;
}

NodeId number_as_real(Translation *t, const Symbol *number)
{
    return number->kind == SYMBOL_INTEGER ? op(t, OP_INT_TO_REAL, number->ref, NODE_ID_NONE)
                                          : number->ref;
}

/* The lanes in which number_as_real may have rounded. */
static NodeId inexact_as_real(Translation *t, const Symbol *number)
{
    if (number->kind != SYMBOL_INTEGER || graph_node(&t->graph, number->ref)->op == OP_FROM_I32) {
        return NODE_ID_EMPTY;
    }
    NodeId too_low = op(t, OP_INT_LESS, number->ref, graph_integer(&t->graph, -EXACT_LIMIT));
    return graph_or(&t->graph, too_low,
                    op(t, OP_INT_LESS, graph_integer(&t->graph, EXACT_LIMIT), number->ref));
}

NodeId number_real_is_whole(Translation *t, NodeId real)
{
    Graph *graph = &t->graph;
    Op made_by = graph_node(graph, real)->op;
    NodeId not_too_low = op(t, OP_LESS_OR_EQUAL, graph_real(graph, -0x1p63), real);
    NodeId in_range =
        graph_and(graph, not_too_low, op(t, OP_LESS, real, graph_real(graph, 0x1p63)));
    if (made_by == OP_FLOOR || made_by == OP_CEIL) {
        return in_range;
    }
    return graph_and(graph, in_range, op(t, OP_EQUAL, op(t, OP_FLOOR, real, NODE_ID_NONE), real));
}

NodeId number_as_integer(Translation *t, const Flow *flow, const Symbol *number)
{
    if (number->kind == SYMBOL_INTEGER) {
        return number->ref;
    }
    bail_where(t, flow, graph_not(&t->graph, number_real_is_whole(t, number->ref)), NULL);
    return op(t, OP_REAL_TO_INT, op(t, OP_WIDEN, number->ref, NODE_ID_NONE), NODE_ID_NONE);
}

static Symbol *mixed(Translation *t, NodeId real, NodeId is_integer)
{
    Symbol *symbol = symbol_of(t, is_integer == NODE_ID_EMPTY ? SYMBOL_FLOAT : SYMBOL_MIXED, real);
    symbol->mask = is_integer;
    return symbol;
}

static Numeric merge_numerics(Translation *t, NodeId mask, Numeric a, Numeric b)
{
    Graph *graph = &t->graph;
    Symbol *number = a.number ? a.number : b.number;
    if (a.number && b.number && a.number->kind == SYMBOL_INTEGER &&
        b.number->kind == SYMBOL_INTEGER) {
        number =
            symbol_of(t, SYMBOL_INTEGER, graph_select(graph, mask, a.number->ref, b.number->ref));
    } else if (a.number && b.number) {
        a.invalid = graph_or(graph, a.invalid, inexact_as_real(t, a.number));
        b.invalid = graph_or(graph, b.invalid, inexact_as_real(t, b.number));
        NodeId then = number_as_real(t, a.number);
        NodeId real = graph_select(graph, mask, then, number_as_real(t, b.number));
        number = mixed(
            t, real,
            graph_select(graph, mask, number_is_integer(a.number), number_is_integer(b.number)));
    }
    return (Numeric){number, graph_select(graph, mask, a.invalid, b.invalid),
                     a.culprit ? a.culprit : b.culprit};
}

const Numeric *symbol_numeric(Translation *t, Symbol *symbol)
{
    if (!symbol->numeric) {
        bool is_number = symbol->kind >= SYMBOL_INTEGER && symbol->kind <= SYMBOL_MIXED;
        Numeric numeric = is_number ? (Numeric){symbol, NODE_ID_EMPTY, NULL}
                                    : (Numeric){NULL, NODE_ID_ALL, symbol};
        if (symbol->kind == SYMBOL_CHOICE) {
            const Numeric *then = symbol_numeric(t, symbol->then);
            numeric = merge_numerics(t, symbol->mask, *then, *symbol_numeric(t, symbol->otherwise));
        }
        symbol->numeric = arena_duplicate(t->scratch, &numeric, 1, sizeof numeric);
    }
    return symbol->numeric;
}

Symbol *symbol_number(Translation *t, const Flow *flow, Symbol *symbol)
{
    const Numeric *numeric = symbol_numeric(t, symbol_within(t, flow, symbol));
    Flow invalid = {.mask = graph_and(&t->graph, flow->mask, numeric->invalid)};
    if (numeric->culprit && (!numeric->number || numeric->culprit->kind == SYMBOL_OPAQUE)) {
        bail_on(t, &invalid, numeric->culprit, "calculates with");
    } else {
        bail_where(t, &invalid, NODE_ID_ALL, NULL);
    }
    return numeric->number;
}

NodeId number_compare(Translation *t, const Flow *flow, Op operation, const Symbol *a,
                      const Symbol *b)
{
    if (a->kind == SYMBOL_INTEGER && b->kind == SYMBOL_INTEGER) {
        if (operation == OP_LESS_OR_EQUAL) {
            return graph_not(&t->graph, op(t, OP_INT_LESS, b->ref, a->ref));
        }
        return op(t, operation == OP_LESS ? OP_INT_LESS : OP_INT_EQUAL, a->ref, b->ref);
    }
    /* Lua compares an integer with a float exactly. */
    bail_where(t, flow, inexact_as_real(t, a->kind == SYMBOL_INTEGER ? a : b), NULL);
    NodeId left = number_as_real(t, a);
    return op(t, operation, left, number_as_real(t, b));
}

static NodeId on_reals(Translation *t, Operator which, NodeId a, NodeId b)
{
    static const Op simple[] = {[OPERATOR_ADD] = OP_ADD,
                                [OPERATOR_SUB] = OP_SUB,
                                [OPERATOR_MUL] = OP_MUL,
                                [OPERATOR_DIV] = OP_DIV};
    switch (which) {
    case OPERATOR_MOD:
        return graph_function(&t->graph, REAL_MODULO, a, b);
    case OPERATOR_POW:
        return b == graph_real(&t->graph, 2) ? op(t, OP_MUL, a, a)
                                             : graph_function(&t->graph, REAL_POW, a, b);
    case OPERATOR_FLOOR_DIV:
        return op(t, OP_FLOOR, op(t, OP_DIV, a, b), NODE_ID_NONE);
    default:
        return op(t, simple[which], a, b);
    }
}

static NodeId on_integers(Translation *t, const Flow *flow, Operator which, NodeId a, NodeId b)
{
    static const Op simple[] = {
        [OPERATOR_ADD] = OP_INT_ADD, [OPERATOR_SUB] = OP_INT_SUB, [OPERATOR_MUL] = OP_INT_MUL,
        [OPERATOR_AND] = OP_INT_AND, [OPERATOR_OR] = OP_INT_OR,   [OPERATOR_XOR] = OP_INT_XOR};
    NodeId zero = graph_integer(&t->graph, 0);
    switch (which) {
    case OPERATOR_MOD:
    case OPERATOR_FLOOR_DIV:
        bail_where(t, flow, op(t, OP_INT_EQUAL, b, zero), NULL);
        return graph_int_function(&t->graph, which == OPERATOR_MOD ? INT_MODULO : INT_FLOOR_DIVIDE,
                                  a, b);
    case OPERATOR_SHIFT_LEFT:
    case OPERATOR_SHIFT_RIGHT:
        return graph_int_function(&t->graph, INT_SHIFT_LEFT, a,
                                  which == OPERATOR_SHIFT_LEFT ? b : op(t, OP_INT_SUB, zero, b));
    default:
        return op(t, simple[which], a, b);
    }
}

/* An integer has no negative zero. */
static NodeId with_plain_zero(Translation *t, NodeId is_integer, NodeId real)
{
    return graph_select(&t->graph, is_integer, op(t, OP_ADD, real, graph_real(&t->graph, 0)), real);
}

/* In the lanes where both are integers, doubles give the same result while it stays small. */
static Symbol *on_mixed(Translation *t, const Flow *flow, Operator which, const Symbol *a,
                        const Symbol *b)
{
    Graph *graph = &t->graph;
    NodeId both = graph_and(graph, number_is_integer(a), number_is_integer(b));
    NodeId left = number_as_real(t, a);
    NodeId right = number_as_real(t, b);
    NodeId result = on_reals(t, which, left, right);
    /* A quotient or a remainder is exact if the dividend is small. */
    bool divides = which > OPERATOR_MUL;
    NodeId doubtful = op(t, OP_LESS_OR_EQUAL, graph_real(graph, (double)EXACT_LIMIT),
                         op(t, OP_ABS, divides ? left : result, NODE_ID_NONE));
    doubtful = graph_or(graph, doubtful, inexact_as_real(t, a->kind == SYMBOL_INTEGER ? a : b));
    if (divides) {
        doubtful = graph_or(graph, doubtful, op(t, OP_EQUAL, right, graph_real(graph, 0)));
    }
    bail_where(t, flow, graph_and(graph, both, doubtful), NULL);
    return mixed(t, which >= OPERATOR_MUL ? with_plain_zero(t, both, result) : result, both);
}

Symbol *symbol_arithmetic(Translation *t, const Flow *flow, Operator which, Symbol *a, Symbol *b)
{
    a = symbol_number(t, flow, a);
    if (!a) {
        return NULL;
    }
    b = symbol_number(t, flow, b);
    if (!b) {
        return NULL;
    }
    bool always_float = which == OPERATOR_POW || which == OPERATOR_DIV;
    if (which >= OPERATOR_AND ||
        (a->kind == SYMBOL_INTEGER && b->kind == SYMBOL_INTEGER && !always_float)) {
        NodeId left = number_as_integer(t, flow, a);
        return symbol_of(t, SYMBOL_INTEGER,
                         on_integers(t, flow, which, left, number_as_integer(t, flow, b)));
    }
    if (always_float || a->kind == SYMBOL_FLOAT || b->kind == SYMBOL_FLOAT) {
        NodeId left = number_as_real(t, a);
        return symbol_of(t, SYMBOL_FLOAT, on_reals(t, which, left, number_as_real(t, b)));
    }
    return on_mixed(t, flow, which, a, b);
}

Symbol *symbol_negation(Translation *t, const Flow *flow, Symbol *symbol)
{
    const Symbol *number = symbol_number(t, flow, symbol);
    if (!number) {
        return NULL;
    }
    if (number->kind == SYMBOL_INTEGER) {
        return symbol_of(t, SYMBOL_INTEGER,
                         op(t, OP_INT_SUB, graph_integer(&t->graph, 0), number->ref));
    }
    NodeId is_integer = number_is_integer(number);
    return mixed(t, with_plain_zero(t, is_integer, op(t, OP_NEGATE, number->ref, NODE_ID_NONE)),
                 is_integer);
}
