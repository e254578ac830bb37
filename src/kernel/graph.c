/* Makes nodes, simplifying and sharing them as it goes. */
#include "kernel/graph.h"

#include <string.h>

enum {
    REASONING_DEPTH = 6
};

typedef struct KnownNode {
    GraphNode node;
    NodeId id;
} KnownNode;

static NodeId intern(Graph *graph, Op op, LaneType type, int64_t argument, NodeId a, NodeId b,
                     NodeId c)
{
    GraphNode node = {argument, {a, b, c}, (uint8_t)op, (uint8_t)type, op < OP_COLUMN || op > OP_ID,
                      0};
    for (size_t i = 0; i < COUNT_OF(node.in); i++) {
        node.uniform &= node.in[i] == NODE_ID_NONE || graph_node(graph, node.in[i])->uniform;
    }
    const KnownNode *known = names_find(&graph->known, (const char *)&node, sizeof node);
    if (known) {
        return known->id;
    }
    KnownNode *added =
        arena_duplicate(graph->arena, &(KnownNode){node, graph->nodes.count}, 1, sizeof *added);
    names_add(&graph->known, graph->arena, (const char *)&added->node, sizeof node, added);
    ARENA_PUSH(graph->arena, graph->nodes, node);
    return added->id;
}

static NodeId leaf(Graph *graph, Op op, LaneType type, int64_t argument)
{
    return intern(graph, op, type, argument, NODE_ID_NONE, NODE_ID_NONE, NODE_ID_NONE);
}

void graph_init(Graph *graph, Arena *arena)
{
    *graph = (Graph){.arena = arena, .bail = NODE_ID_EMPTY};
    ARENA_PUSH(arena, graph->nodes, (GraphNode){0});
    leaf(graph, OP_CONSTANT, LANE_MASK, 1);
    leaf(graph, OP_CONSTANT, LANE_MASK, 0);
}

NodeId graph_real(Graph *graph, double real)
{
    return leaf(graph, OP_CONSTANT, LANE_F64, (Value){.real = real}.integer);
}

NodeId graph_integer(Graph *graph, int64_t integer)
{
    return leaf(graph, OP_CONSTANT, LANE_I64, integer);
}

NodeId graph_input(Graph *graph, uint32_t input, LaneType type)
{
    ASSERT(input < graph->input_count);
    ASSERT(type == LANE_F64 || type == LANE_I64 || type == LANE_MASK);
    return leaf(graph, OP_INPUT, type, input);
}

NodeId graph_has(Graph *graph, const Schema *component)
{
    return leaf(graph, OP_HAS, LANE_MASK, component->index);
}

/* Whether the node is an integer constant, and which. */
static bool is_integer(const Graph *graph, NodeId id, int64_t *integer)
{
    const GraphNode *node = graph_node(graph, id);
    *integer = node->argument;
    return node->op == OP_CONSTANT && node->type == LANE_I64;
}

static LaneType result_type(Op op)
{
    switch (op) {
    case OP_NARROW:
        return LANE_F32;
    case OP_TO_I32:
        return LANE_I32;
    case OP_TO_BOOL:
        return LANE_U8;
    case OP_OVERFLOWED:
    case OP_LESS:
    case OP_LESS_OR_EQUAL:
    case OP_EQUAL:
    case OP_INT_LESS:
    case OP_INT_EQUAL:
    case OP_FROM_BOOL:
        return LANE_MASK;
    case OP_ID:
    case OP_REAL_TO_INT:
    case OP_FROM_I32:
        return LANE_I64;
    default:
        return op >= OP_INT_ADD && op <= OP_INT_FUNCTION ? LANE_I64 : LANE_F64;
    }
}

/* NODE_ID_NONE if the operation can't be done away with. */
static NodeId simplify(Graph *graph, Op op, NodeId a, NodeId b)
{
    const GraphNode first = *graph_node(graph, a);
    int64_t x;
    int64_t y;
    bool constant = is_integer(graph, a, &x);
    if (op == OP_INT_TO_REAL && constant) {
        return graph_real(graph, (double)x);
    }
    if ((op == OP_INT_LESS || op == OP_INT_EQUAL) && constant && is_integer(graph, b, &y)) {
        return (op == OP_INT_LESS ? x < y : x == y) ? NODE_ID_ALL : NODE_ID_EMPTY;
    }
    if ((op == OP_NARROW && first.type == LANE_F32) || (op == OP_WIDEN && first.type == LANE_F64)) {
        return a;
    }
    return op == OP_OVERFLOWED && first.op != OP_NARROW ? NODE_ID_EMPTY : NODE_ID_NONE;
}

NodeId graph_op(Graph *graph, Op op, NodeId a, NodeId b)
{
    NodeId simpler = simplify(graph, op, a, b);
    LaneType type = op == OP_COPY ? graph_node(graph, a)->type : result_type(op);
    if (simpler != NODE_ID_NONE) {
        return simpler;
    }
    return intern(graph, op, type, 0, a, b, NODE_ID_NONE);
}

NodeId graph_function(Graph *graph, RealFunction function, NodeId a, NodeId b)
{
    a = graph_op(graph, OP_WIDEN, a, NODE_ID_NONE);
    b = b != NODE_ID_NONE ? graph_op(graph, OP_WIDEN, b, NODE_ID_NONE) : a;
    return intern(graph, OP_FUNCTION, LANE_F64, function, a, b, NODE_ID_NONE);
}

NodeId graph_int_function(Graph *graph, IntFunction function, NodeId a, NodeId b)
{
    int64_t divisor;
    if (is_integer(graph, b, &divisor) && function == INT_MODULO && divisor > 0 &&
        (divisor & (divisor - 1)) == 0) {
        return graph_op(graph, OP_INT_AND, a, graph_integer(graph, divisor - 1));
    }
    return intern(graph, OP_INT_FUNCTION, LANE_I64, function, a, b, NODE_ID_NONE);
}

/* The mask that this one is the complement of, or NODE_ID_NONE. */
static NodeId complemented(const Graph *graph, NodeId mask)
{
    const GraphNode *node = graph_node(graph, mask);
    return node->op == OP_AND_NOT && node->in[0] == NODE_ID_ALL ? node->in[1] : NODE_ID_NONE;
}

/* Whether in each lane of `a`, `b` has the value `wanted`. */
static bool decides(const Graph *graph, NodeId a, NodeId b, bool wanted, int depth)
{
    if (complemented(graph, b) != NODE_ID_NONE) {
        b = complemented(graph, b);
        wanted = !wanted;
    }
    if (a == NODE_ID_EMPTY || b == (wanted ? NODE_ID_ALL : NODE_ID_EMPTY) || (a == b && wanted)) {
        return true;
    }
    const GraphNode *node = graph_node(graph, a);
    if (depth == 0 || node->op < OP_AND || node->op > OP_OR) {
        return false;
    }
    bool by_first = decides(graph, node->in[0], b, wanted, depth - 1);
    if (node->op == OP_AND_NOT) {
        return by_first || (node->in[1] == b && !wanted);
    }
    bool settled = by_first == (node->op == OP_AND);
    return settled ? by_first : decides(graph, node->in[1], b, wanted, depth - 1);
}

bool graph_implies(const Graph *graph, NodeId a, NodeId b)
{
    return decides(graph, a, b, true, REASONING_DEPTH);
}

bool graph_excludes(const Graph *graph, NodeId a, NodeId b)
{
    return decides(graph, a, b, false, REASONING_DEPTH) ||
           decides(graph, b, a, false, REASONING_DEPTH);
}

NodeId graph_not(Graph *graph, NodeId mask)
{
    if (mask == NODE_ID_ALL || mask == NODE_ID_EMPTY) {
        return mask == NODE_ID_ALL ? NODE_ID_EMPTY : NODE_ID_ALL;
    }
    NodeId original = complemented(graph, mask);
    if (original != NODE_ID_NONE) {
        return original;
    }
    return intern(graph, OP_AND_NOT, LANE_MASK, 0, NODE_ID_ALL, mask, NODE_ID_NONE);
}

NodeId graph_and(Graph *graph, NodeId a, NodeId b)
{
    if (graph_excludes(graph, a, b)) {
        return NODE_ID_EMPTY;
    }
    if (graph_implies(graph, a, b) || graph_implies(graph, b, a)) {
        return graph_implies(graph, a, b) ? a : b;
    }
    NodeId excluded = complemented(graph, b);
    if (excluded != NODE_ID_NONE) {
        return intern(graph, OP_AND_NOT, LANE_MASK, 0, a, excluded, NODE_ID_NONE);
    }
    return intern(graph, OP_AND, LANE_MASK, 0, a, b, NODE_ID_NONE);
}

/* If `a` and `b` are the two sides of one branch, the mask before it. */
static NodeId rejoined(const Graph *graph, NodeId a, NodeId b)
{
    const GraphNode *taken = graph_node(graph, a);
    const GraphNode *passed = graph_node(graph, b);
    if (passed->op != OP_AND_NOT) {
        return NODE_ID_NONE;
    }
    bool sides =
        complemented(graph, b) == a ||
        (taken->op == OP_AND && taken->in[0] == passed->in[0] && taken->in[1] == passed->in[1]);
    return sides ? passed->in[0] : NODE_ID_NONE;
}

NodeId graph_or(Graph *graph, NodeId a, NodeId b)
{
    if (graph_implies(graph, a, b) || graph_implies(graph, b, a)) {
        return graph_implies(graph, a, b) ? b : a;
    }
    NodeId whole = rejoined(graph, a, b);
    if (whole == NODE_ID_NONE) {
        whole = rejoined(graph, b, a);
    }
    if (whole != NODE_ID_NONE) {
        return whole;
    }
    return intern(graph, OP_OR, LANE_MASK, 0, a, b, NODE_ID_NONE);
}

NodeId graph_select(Graph *graph, NodeId mask, NodeId then, NodeId otherwise)
{
    if (then == otherwise || mask == NODE_ID_ALL || mask == NODE_ID_EMPTY) {
        return mask == NODE_ID_EMPTY ? otherwise : then;
    }
    if (complemented(graph, mask) != NODE_ID_NONE) {
        return graph_select(graph, complemented(graph, mask), otherwise, then);
    }
    LaneType type = graph_node(graph, then)->type;
    if (type == LANE_MASK) {
        NodeId when_true = graph_and(graph, mask, then);
        return graph_or(graph, when_true, graph_and(graph, graph_not(graph, mask), otherwise));
    }
    type = type == graph_node(graph, otherwise)->type ? type : LANE_F64;
    return intern(graph, OP_SELECT, type, 0, mask, then, otherwise);
}

uint32_t graph_access(Graph *graph, const Schema *schema, uint32_t field)
{
    for (uint32_t i = 0; i < graph->accesses.count; i++) {
        if (graph->accesses.items[i].schema == schema && graph->accesses.items[i].field == field) {
            return i;
        }
    }
    ARENA_PUSH(graph->arena, graph->accesses, (Access){schema, field, NODE_ID_NONE});
    return graph->accesses.count - 1;
}

static LaneType column_type(const Graph *graph, uint32_t access)
{
    const Access *accessed = &graph->accesses.items[access];
    switch (accessed->schema->record.fields[accessed->field].type->kind) {
    case KIND_FLOAT:
        return LANE_F64;
    case KIND_F32:
        return LANE_F32;
    case KIND_INT:
        return LANE_I64;
    case KIND_BOOL:
        return LANE_U8;
    default:
        return LANE_I32;
    }
}

NodeId graph_load(Graph *graph, uint32_t access)
{
    LaneType type = column_type(graph, access);
    NodeId column = leaf(graph, OP_COLUMN, type, access);
    if (type == LANE_U8 || type == LANE_I32) {
        return graph_op(graph, type == LANE_U8 ? OP_FROM_BOOL : OP_FROM_I32, column, NODE_ID_NONE);
    }
    return column;
}

void graph_store(Graph *graph, uint32_t access, NodeId value)
{
    static const Op conversions[] = {
        [LANE_F64] = OP_CANONICAL, [LANE_I32] = OP_TO_I32, [LANE_U8] = OP_TO_BOOL};
    if (value == graph_load(graph, access)) {
        return;
    }
    LaneType type = column_type(graph, access);
    if (type != LANE_F32 && type != LANE_I64) {
        value = graph_op(graph, conversions[type], value, NODE_ID_NONE);
    }
    /* Results wait in buffers of their own, while columns are overwritten and may move. */
    const GraphNode *node = graph_node(graph, value);
    if (node->op == OP_COLUMN || node->uniform) {
        value = intern(graph, OP_COPY, type, 0, value, NODE_ID_NONE, NODE_ID_NONE);
        graph->nodes.items[value].uniform = false;
    }
    graph->accesses.items[access].stored = value;
}
