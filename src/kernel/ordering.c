#include "kernel/ordering.h"

typedef struct Orderer {
    const Graph *graph;
    const GraphNode *nodes;
    Arena *arena;
    Ordering ordering;
    bool *is_needed; /* These two are by node. */
    bool *is_placed;
    ARRAY(NodeId) stack;
} Orderer;

static uint32_t branch_within(Orderer *orderer, uint32_t parent, NodeId condition, bool holds)
{
    Ordering *ordering = &orderer->ordering;
    if (condition == NODE_ID_ALL) {
        return parent;
    }
    for (uint32_t i = ordering->branches.count - 1; i > parent; i--) {
        const Branch *branch = &ordering->branches.items[i];
        if (branch->parent == parent && branch->condition == condition && branch->holds == holds) {
            return i;
        }
    }
    uint32_t depth = ordering->branches.items[parent].depth + 1;
    ARENA_PUSH(orderer->arena, ordering->branches, (Branch){parent, depth, condition, holds});
    return ordering->branches.count - 1;
}

/* A node belongs to the innermost branch that holds all of its readers. */
static void need_within(Orderer *orderer, NodeId id, uint32_t branch)
{
    Ordering *ordering = &orderer->ordering;
    const Branch *branches = ordering->branches.items;
    for (uint32_t other = ordering->branch_of[id]; orderer->is_needed[id] && other != branch;) {
        uint32_t *deeper = branches[other].depth > branches[branch].depth ? &other : &branch;
        *deeper = branches[*deeper].parent;
    }
    ordering->branch_of[id] = branch;
    orderer->is_needed[id] = true;
}

/* A node's operands have lower numbers, so one pass downwards reaches all that the results need. */
static void find_branches(Orderer *orderer)
{
    const Graph *graph = orderer->graph;
    ARENA_PUSH(orderer->arena, orderer->ordering.branches, (Branch){0});
    need_within(orderer, graph->bail, 0);
    for (uint32_t i = 0; i < graph->accesses.count; i++) {
        need_within(orderer, graph->accesses.items[i].stored, 0);
    }
    for (NodeId id = graph->nodes.count - 1; id > NODE_ID_NONE; id--) {
        const GraphNode *node = &orderer->nodes[id];
        if (!orderer->is_needed[id]) {
            continue;
        }
        bool branches = !node->uniform &&
                        (node->op == OP_SELECT || node->op == OP_AND || node->op == OP_AND_NOT);
        for (size_t i = 0; i < COUNT_OF(node->in) && node->in[i] != NODE_ID_NONE; i++) {
            uint32_t branch = orderer->ordering.branch_of[id];
            if (branches && i > 0) {
                branch = branch_within(orderer, branch, node->in[0], i == 1);
            }
            need_within(orderer, node->in[i], branch);
        }
    }
}

/* Depth first, with a mask before what it selects from. The stack is explicit, since a long
 * function makes a deep graph. */
static void place(Orderer *orderer, NodeId root)
{
    ARENA_PUSH(orderer->arena, orderer->stack, root);
    while (orderer->stack.count > 0) {
        NodeId id = orderer->stack.items[orderer->stack.count - 1];
        const GraphNode *node = &orderer->nodes[id];
        size_t next = 0;
        while (next < COUNT_OF(node->in) && orderer->is_placed[node->in[next]]) {
            next++;
        }
        if (next < COUNT_OF(node->in)) {
            ARENA_PUSH(orderer->arena, orderer->stack, node->in[next]);
            continue;
        }
        if (!orderer->is_placed[id]) {
            ARENA_PUSH(orderer->arena, orderer->ordering.nodes, id);
        }
        orderer->is_placed[id] = true;
        orderer->stack.count--;
    }
}

Ordering ordering_of(const Graph *graph, const GraphNode *nodes, Arena *arena)
{
    uint32_t count = graph->nodes.count;
    Orderer orderer = {.graph = graph,
                       .nodes = nodes,
                       .arena = arena,
                       .ordering.branch_of = ARENA_NEW(arena, uint32_t, count),
                       .is_needed = ARENA_NEW(arena, bool, count),
                       .is_placed = ARENA_NEW(arena, bool, count)};
    find_branches(&orderer);
    orderer.is_placed[NODE_ID_NONE] = true;
    for (uint32_t i = 0; i < graph->accesses.count; i++) {
        place(&orderer, graph->accesses.items[i].stored);
    }
    place(&orderer, graph->bail);
    return orderer.ordering;
}
