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
    VectorId zero;
} Lowering;

static FusedPool *pool_of(Lowering *lowering, uint32_t component)
{
    FusedKernel *kernel = lowering->code->kernel;
    for (uint32_t i = 0; i < kernel->pools.count; i++) {
        if (kernel->pools.items[i].component == component) {
            return &kernel->pools.items[i];
        }
    }
    ARENA_PUSH(lowering->code->arena, kernel->pools,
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
        pool->rows_at = code_reserve(lowering->code, sizeof(RowList));
    }
    ARENA_PUSH(lowering->code->arena, kernel->fields,
               (FusedField){pool_index, access->field, cell_size(cells->type), false, NULL});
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
        return code_vex(code, VEX_PSUBQ, lowering->zero, vector, 0);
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

/* The overflow of what is stored just as it is narrowed shows in the doubts, so the careful results
 * alone need work it out. */
static bool is_left_to_doubts(const Graph *graph, const GraphNode *node)
{
    for (uint32_t i = 0; node->op == OP_OVERFLOWED && i < graph->accesses.count; i++) {
        if (graph->accesses.items[i].stored == node->in[0]) {
            return true;
        }
    }
    return false;
}

/* Returns NO_VECTOR unless the node is a mask that, with those left out, needs no instruction. */
static VectorId simplified(const Lowering *lowering, const GraphNode *node)
{
    VectorId a = lowering->forms[node->in[0]].wide;
    VectorId b = lowering->forms[node->in[1]].wide;
    if (is_left_to_doubts(lowering->graph, node) || (node->op == OP_AND && b == lowering->zero)) {
        return lowering->zero;
    }
    if (node->op == OP_OR && (a == lowering->zero || b == lowering->zero)) {
        return a == lowering->zero ? b : a;
    }
    return NO_VECTOR;
}

static void lower_node(Lowering *lowering, NodeId id)
{
    Code *code = lowering->code;
    const GraphNode *node = graph_node(lowering->graph, id);
    const Forms *forms = lowering->forms;
    LaneFunction function = operation_lane_function(node);
    VectorId own = simplified(lowering, node);
    if (node->op <= OP_ID) {
        own = lower_leaf(lowering, node);
    } else if (function) {
        VectorId wanted = lanes_of(lowering, node->uniform ? 0 : lowering->ordering.branch_of[id]);
        own = code_add(
            code, (Instruction){.kind = INSTRUCTION_CALL,
                                .in = {forms[node->in[0]].wide, forms[node->in[1]].wide, wanted},
                                .byte = (uint8_t)node->argument,
                                .function = function});
    } else if (own == NO_VECTOR) {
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

static VectorId doubts_of(Lowering *lowering, LaneType type)
{
    const Graph *graph = lowering->graph;
    VectorId *reals = ARENA_NEW(lowering->code->arena, VectorId, graph->accesses.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < graph->accesses.count; i++) {
        NodeId stored = graph->accesses.items[i].stored;
        if (stored != NODE_ID_NONE && graph_node(graph, stored)->type == type) {
            reals[count++] = lowering->forms[stored].packed;
        }
    }
    return count > 0 ? operation_doubts(lowering->code, type, reals, count) : NO_VECTOR;
}

static void lower_store(Lowering *lowering, const Access *access)
{
    Code *code = lowering->code;
    const GraphNode *node = graph_node(lowering->graph, access->stored);
    uint32_t field = field_of(lowering, access, node);
    VectorId vector = lowering->forms[access->stored].packed;
    code->kernel->fields.items[field].is_written = true;
    code->quick.stored[field] = code->careful.stored[field] = vector;
    if (node->type == LANE_F32 || node->type == LANE_F64) {
        code->careful.stored[field] = operation_canonical(code, node->type, vector);
    }
    if (node->op == OP_NARROW) {
        VectorId overflows = operation_overflows(code, lowering->forms[node->in[0]].wide);
        code->careful.stop = code_union(code, code->careful.stop, overflows);
    }
}

static void lower_results(Lowering *lowering)
{
    Code *code = lowering->code;
    const Graph *graph = lowering->graph;
    VectorId bail = lowering->forms[graph->bail].wide;
    if (graph->bail == NODE_ID_EMPTY || bail == lowering->zero) {
        bail = NO_VECTOR;
    }
    VectorId stop = code_union(code, bail, doubts_of(lowering, LANE_F32));
    stop = code_union(code, stop, doubts_of(lowering, LANE_F64));
    code->quick = (Results){code->instructions.count,
                            ARENA_NEW(code->arena, VectorId, graph->accesses.count), stop};
    code->careful = (Results){0, ARENA_NEW(code->arena, VectorId, graph->accesses.count), bail};
    for (uint32_t i = 0; i < graph->accesses.count; i++) {
        if (graph->accesses.items[i].stored != NODE_ID_NONE) {
            lower_store(lowering, &graph->accesses.items[i]);
        }
    }
    code->careful.end = code->instructions.count;
}

void code_lower(Code *code, const Graph *graph, Aspect aspect, KernelInput *inputs)
{
    Lowering lowering = {code,
                         graph,
                         aspect,
                         inputs,
                         ordering_of(graph, graph->nodes.items, code->arena),
                         ARENA_NEW(code->arena, Forms, graph->nodes.count),
                         NO_VECTOR};
    const NodeId *order = lowering.ordering.nodes.items;
    uint32_t count = lowering.ordering.nodes.count;
    for (uint32_t i = 0; i < count; i++) {
        lowering.ordering.branch_of[order[i]] = branch_at(&lowering, order[i], DEEPEST_BRANCH);
    }
    code_reserve(code, sizeof(LoopFrame) + graph->accesses.count * sizeof(uintptr_t));
    ARENA_PUSH(code->arena, code->instructions, (Instruction){0});
    lowering.zero = code_constant(code, 0);
    lower_stretch(&lowering, order, order + count, 0);
    lower_results(&lowering);
}
