/* Turns the ordered graph into instructions. Both sides of a branch are computed, unless one is
 * costly: that is skipped when none of the four lanes takes it. */
#include "kernel/fused/operations.h"
#include "kernel/ordering.h"

enum {
    DEEPEST_BRANCH = 12, /* Those further in count as part of the one at this depth. */
    /* Costs, in simple instructions. A test that is guessed wrong costs about as much as it skips.
     */
    DIVISION_COST = 12,
    WORTH_SKIPPING = 40,
};

typedef struct Lowering {
    Code *code;
    const Graph *graph;
    Aspect aspect;
    KernelInput *inputs;
    Ordering ordering;
    Forms *forms; /* By node. */
} Lowering;

static FusedPool *pool_of(Lowering *lowering, uint32_t component)
{
    FusedKernel *kernel = lowering->code->kernel;
    for (uint32_t i = 0; i < kernel->pools.count; i++) {
        if (kernel->pools.items[i].component == component) {
            return &kernel->pools.items[i];
        }
    }
    ARENA_PUSH(lowering->graph->arena, kernel->pools,
               (FusedPool){.component = component,
                           .required = aspect_requires(lowering->aspect, component)});
    return &kernel->pools.items[kernel->pools.count - 1];
}

static uint32_t cell_size(LaneType type)
{
    if (type == LANE_U8) {
        return 1;
    }
    return type == LANE_F32 || type == LANE_I32 ? 4 : 8;
}

/* `cells` is the node that reads the field, or that is stored in it. */
static uint32_t field_of(Lowering *lowering, const Access *access, const GraphNode *cells)
{
    FusedKernel *kernel = lowering->code->kernel;
    FusedPool *pool = pool_of(lowering, access->schema->index);
    uint32_t pool_index = (uint32_t)(pool - kernel->pools.items);
    for (uint32_t i = 0; i < kernel->fields.count; i++) {
        const FusedField *field = &kernel->fields.items[i];
        if (field->pool == pool_index && field->field == access->field) {
            return i;
        }
    }
    if (pool->rows_at == 0) {
        pool->rows_at = code_reserve(lowering->code, LIST_LANES * sizeof(uint32_t));
    }
    ARENA_PUSH(lowering->graph->arena, kernel->fields,
               (FusedField){pool_index, access->field, cell_size(cells->type), false});
    return kernel->fields.count - 1;
}

static VectorId read_list(Code *code, uint32_t *list_at, VexOp op, uint8_t item_size)
{
    *list_at = code_reserve(code, (size_t)LIST_LANES * item_size);
    return code_add(
        code,
        (Instruction){.kind = INSTRUCTION_LIST, .op = op, .byte = item_size, .list_at = *list_at});
}

static VectorId lower_uniform_leaf(Lowering *lowering, const GraphNode *node)
{
    Code *code = lowering->code;
    VectorId vector;
    if (node->op == OP_CONSTANT) {
        vector = code_constant(code, (uint64_t)node->argument);
    } else {
        KernelInput *input = &lowering->inputs[node->argument];
        input->is_read = true;
        vector = code_add(code, (Instruction){.kind = INSTRUCTION_INPUT, .input = input});
    }
    if (node->type == LANE_MASK) {
        return code_vex(code, VEX_PSUBQ, code_constant(code, 0), vector, 0);
    }
    return vector;
}

static VectorId lower_leaf(Lowering *lowering, const GraphNode *node)
{
    Code *code = lowering->code;
    if (node->op == OP_COLUMN) {
        uint32_t field = field_of(lowering, &lowering->graph->accesses.items[node->argument], node);
        return code_add(code, (Instruction){.kind = INSTRUCTION_CELLS, .field = field});
    }
    if (node->op == OP_HAS) {
        FusedPool *pool = pool_of(lowering, (uint32_t)node->argument);
        return read_list(code, &pool->present_at, VEX_PMOVSXBQ, 1);
    }
    if (node->op == OP_ID) {
        return read_list(code, &code->kernel->ids_at, VEX_MOVUPS, sizeof(Entity));
    }
    return lower_uniform_leaf(lowering, node);
}

static VectorId lanes_of(Lowering *lowering, uint32_t index)
{
    Code *code = lowering->code;
    if (index == 0) {
        return code_constant(code, UINT64_MAX);
    }
    const Branch *branch = &lowering->ordering.branches.items[index];
    VectorId condition = lowering->forms[branch->condition].wide;
    if (branch->parent == 0 && branch->holds) {
        return condition;
    }
    return code_vex(code, branch->holds ? VEX_ANDPD : VEX_ANDNPD, condition,
                    lanes_of(lowering, branch->parent), 0);
}

/* The branch that holds the node at that depth, or its own if that is further out. */
static uint32_t branch_at(const Lowering *lowering, NodeId id, uint32_t depth)
{
    const Branch *branches = lowering->ordering.branches.items;
    uint32_t index = lowering->ordering.branch_of[id];
    while (branches[index].depth > depth) {
        index = branches[index].parent;
    }
    return index;
}

static void lower_node(Lowering *lowering, NodeId id)
{
    Code *code = lowering->code;
    const GraphNode *node = graph_node(lowering->graph, id);
    const Forms *forms = lowering->forms;
    LaneFunction function = operation_lane_function(node);
    VectorId own;
    if (node->op <= OP_ID) {
        own = lower_leaf(lowering, node);
    } else if (function) {
        VectorId wanted = lanes_of(lowering, node->uniform ? 0 : lowering->ordering.branch_of[id]);
        own = code_add(
            code, (Instruction){.kind = INSTRUCTION_CALL,
                                .in = {forms[node->in[0]].wide, forms[node->in[1]].wide, wanted},
                                .byte = (uint8_t)node->argument,
                                .function = function});
    } else {
        own = operation_lower(code, lowering->graph, forms, node);
    }
    lowering->forms[id] = operation_forms(code, node->type, own);
}

static uint32_t cost_of(const GraphNode *node)
{
    if (node->uniform) {
        return 0;
    }
    if (operation_lane_function(node)) {
        return WORTH_SKIPPING;
    }
    return node->op == OP_DIV || node->op == OP_SQRT ? DIVISION_COST : 1;
}

/* Lowers a stretch of the order whose nodes are all within one branch, which is at that depth. */
static void lower_stretch(Lowering *lowering, const NodeId *next, const NodeId *end, uint32_t depth)
{
    Code *code = lowering->code;
    while (next < end) {
        uint32_t inner = branch_at(lowering, *next, depth + 1);
        if (lowering->ordering.branches.items[inner].depth == depth) {
            lower_node(lowering, *next++);
            continue;
        }
        const NodeId *first = next;
        uint32_t cost = 0;
        for (; next < end && branch_at(lowering, *next, depth + 1) == inner; next++) {
            cost += cost_of(graph_node(lowering->graph, *next));
        }
        VectorId skip = NO_VECTOR;
        if (cost >= WORTH_SKIPPING) {
            VectorId lanes = lanes_of(lowering, inner);
            skip = code_add(code, (Instruction){.kind = INSTRUCTION_SKIP, .in = {lanes}});
        }
        lower_stretch(lowering, first, next, depth + 1);
        if (skip != NO_VECTOR) {
            code_add(code, (Instruction){.kind = INSTRUCTION_LAND, .skip = skip});
        }
    }
}

static void lower_stores(Lowering *lowering)
{
    Code *code = lowering->code;
    const Graph *graph = lowering->graph;
    code->stored = ARENA_NEW(code->arena, VectorId, graph->accesses.count);
    for (uint32_t i = 0; i < graph->accesses.count; i++) {
        const Access *access = &graph->accesses.items[i];
        if (access->stored == NODE_ID_NONE) {
            continue;
        }
        const GraphNode *stored = graph_node(graph, access->stored);
        uint32_t field = field_of(lowering, access, stored);
        code->kernel->fields.items[field].is_written = true;
        code->stored[field] = lowering->forms[access->stored].packed;
        if (stored->type == LANE_F32) {
            code->stored[field] = operation_canonical_f32(code, code->stored[field]);
        }
    }
}

void code_lower(Code *code, const Graph *graph, Aspect aspect, KernelInput *inputs)
{
    Lowering lowering = {code,
                         graph,
                         aspect,
                         inputs,
                         ordering_of(graph, graph->nodes.items, code->arena),
                         ARENA_NEW(code->arena, Forms, graph->nodes.count)};
    const NodeId *order = lowering.ordering.nodes.items;
    uint32_t count = lowering.ordering.nodes.count;
    for (uint32_t i = 0; i < count; i++) {
        lowering.ordering.branch_of[order[i]] = branch_at(&lowering, order[i], DEEPEST_BRANCH);
    }
    code_reserve(code, sizeof(LoopFrame) + graph->accesses.count * sizeof(void *));
    ARENA_PUSH(code->arena, code->instructions, (Instruction){0});
    lower_stretch(&lowering, order, order + count, 0);
    lower_stores(&lowering);
    if (graph->bail != NODE_ID_EMPTY) {
        code->bail = lowering.forms[graph->bail].wide;
    }
}
