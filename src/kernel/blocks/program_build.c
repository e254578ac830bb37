/* Fuses what one loop can do at once, makes a step of each node in order, and shares buffers
 * between results that are never wanted together. */
#include "kernel/blocks/program.h"

#include <string.h>

typedef struct Plan {
    GraphNode node; /* After fusing. */
    Epilogue epilogue;
    uint32_t readers; /* Not yet scheduled. */
    void *lanes;
    Mask *overflowed;
} Plan;

typedef struct Builder {
    const Graph *graph;
    Arena *arena;
    Program *program;
    Aspect aspect;
    Plan *plans;
    KernelInput *inputs;
    Ordering ordering;
    ARRAY(void *) free_buffers;
} Builder;

static void *aligned(Builder *builder, size_t size)
{
    char *block = arena_alloc(builder->arena, size + CACHE_LINE, 1);
    return block + (CACHE_LINE - (uintptr_t)block % CACHE_LINE) % CACHE_LINE;
}

/* A node's operands have lower numbers, so one pass downwards reaches all that the results need. */
static void count_readers(Builder *builder)
{
    const Graph *graph = builder->graph;
    builder->plans[graph->bail].readers++;
    for (uint32_t i = 0; i < graph->accesses.count; i++) {
        builder->plans[graph->accesses.items[i].stored].readers++;
    }
    for (NodeId id = graph->nodes.count - 1; id > NODE_ID_NONE; id--) {
        Plan *plan = &builder->plans[id];
        plan->node = *graph_node(graph, id);
        for (size_t i = 0; plan->readers > 0 && i < COUNT_OF(plan->node.in); i++) {
            builder->plans[plan->node.in[i]].readers++;
        }
    }
}

static bool can_absorb(const Plan *plan, const Plan *operand)
{
    return operand->readers == 1 && operand->node.uniform == plan->node.uniform &&
           operand->epilogue == EPILOGUE_PLAIN;
}

static void fuse_product(Builder *builder, Plan *plan)
{
    GraphNode *node = &plan->node;
    for (int side = 1; side >= (node->op == OP_ADD ? 0 : 1); side--) {
        Plan *product = &builder->plans[node->in[side]];
        if (product->node.op == OP_MUL && can_absorb(plan, product)) {
            node->op = node->op == OP_ADD ? OP_ADD_PRODUCT : OP_SUB_PRODUCT;
            node->in[0] = node->in[1 - side];
            memcpy(&node->in[1], product->node.in, 2 * sizeof(NodeId));
            product->readers = 0;
            return;
        }
    }
}

static void fuse_epilogue(Builder *builder, Plan *plan)
{
    Plan *operand = &builder->plans[plan->node.in[0]];
    Op op = operand->node.op;
    bool takes_epilogue = (op >= OP_ADD && op <= OP_SUB_PRODUCT) ||
                          (op == OP_SELECT && operand->node.type == LANE_F64);
    bool absorbs = takes_epilogue && can_absorb(plan, operand);
    plan->epilogue = plan->node.op == OP_NARROW ? EPILOGUE_NARROW : EPILOGUE_CANONICAL;
    plan->node.op = absorbs ? operand->node.op : OP_WIDEN;
    if (absorbs) {
        memcpy(plan->node.in, operand->node.in, sizeof plan->node.in);
        operand->readers = 0;
    }
}

static void fuse(Builder *builder)
{
    for (NodeId id = 1; id < builder->graph->nodes.count; id++) {
        Plan *plan = &builder->plans[id];
        if (plan->readers > 0 && (plan->node.op == OP_ADD || plan->node.op == OP_SUB)) {
            fuse_product(builder, plan);
        } else if (plan->readers > 0 &&
                   (plan->node.op == OP_NARROW || plan->node.op == OP_CANONICAL)) {
            fuse_epilogue(builder, plan);
        }
    }
}

static void order(Builder *builder)
{
    const Graph *graph = builder->graph;
    GraphNode *fused = ARENA_NEW(builder->arena, GraphNode, graph->nodes.count);
    for (NodeId id = 1; id < graph->nodes.count; id++) {
        fused[id] = builder->plans[id].node;
    }
    builder->ordering = ordering_of(graph, fused, builder->arena);
    builder->program->branches =
        ARENA_NEW(builder->arena, BranchLanes, builder->ordering.branches.count);
}

static uint32_t use_of(Builder *builder, uint32_t component)
{
    Program *program = builder->program;
    for (uint32_t i = 0; i < program->use_count; i++) {
        if (program->uses[i].component == component) {
            return i;
        }
    }
    program->uses[program->use_count] = (ComponentUse){
        .component = component, .required = aspect_requires(builder->aspect, component)};
    return program->use_count++;
}

static FieldUse *field_use_of(Builder *builder, uint32_t index)
{
    Program *program = builder->program;
    const Access *access = &builder->graph->accesses.items[index];
    uint32_t use = use_of(builder, access->schema->index);
    for (uint32_t i = 0; i < program->fields.count; i++) {
        if (program->fields.items[i].use == use &&
            program->fields.items[i].field == access->field) {
            return &program->fields.items[i];
        }
    }
    if (!program->uses[use].has_fields) {
        program->uses[use].has_fields = true;
        program->uses[use].rows.listed = ARENA_NEW(builder->arena, uint32_t, BLOCK_LANES);
    }
    ARENA_PUSH(builder->arena, program->fields, (FieldUse){.use = use, .field = access->field});
    return &program->fields.items[program->fields.count - 1];
}

static bool has_shared_buffer(const Plan *plan)
{
    return !plan->node.uniform && plan->node.type != LANE_MASK && plan->node.op > OP_ID;
}

static void *buffer_for(Builder *builder, const Plan *plan)
{
    if (!has_shared_buffer(plan)) {
        return aligned(builder,
                       plan->node.type == LANE_MASK ? sizeof(Mask) : LANE_GROUP * sizeof(Value));
    }
    if (builder->free_buffers.count > 0) {
        return builder->free_buffers.items[--builder->free_buffers.count];
    }
    return aligned(builder, BLOCK_LANES * sizeof(Value));
}

static void place_leaf(Builder *builder, Plan *plan)
{
    Program *program = builder->program;
    const GraphNode *node = &plan->node;
    if (node->op == OP_HAS) {
        plan->lanes = &program->uses[use_of(builder, (uint32_t)node->argument)].present;
    } else if (node->op == OP_ID) {
        plan->lanes = program->ids = aligned(builder, BLOCK_LANES * sizeof(Value));
    } else if (node->op == OP_COLUMN) {
        field_use_of(builder, (uint32_t)node->argument)->gathered =
            aligned(builder, BLOCK_LANES * sizeof(Value));
    } else {
        plan->lanes = buffer_for(builder, plan);
        program_fill_lanes(plan->lanes, node->type,
                           (Value){.integer = node->op == OP_CONSTANT ? node->argument : 0});
    }
    if (node->op == OP_INPUT) {
        KernelInput *input = &builder->inputs[node->argument];
        input->is_read = true;
        ARENA_PUSH(builder->arena, program->inputs, (InputUse){input, plan->lanes, node->type});
    }
}

static void connect_operand(Builder *builder, Operand *operand, NodeId id)
{
    Plan *source = &builder->plans[id];
    *operand = (Operand){source->lanes, !source->node.uniform};
    if (source->node.op == OP_COLUMN) {
        FieldUse *field = field_use_of(builder, (uint32_t)source->node.argument);
        ARENA_PUSH(builder->arena, field->operands, operand);
    }
    if (--source->readers == 0 && has_shared_buffer(source)) {
        ARENA_PUSH(builder->arena, builder->free_buffers, source->lanes);
    }
}

/* The result's buffer is taken before the operands' are freed: a step may be run twice. */
static void place_step(Builder *builder, Plan *plan)
{
    Program *program = builder->program;
    const GraphNode *node = &plan->node;
    StepList *list = node->uniform ? &program->prologue : &program->steps;
    ProgramStep *step = &list->items[list->count++];
    plan->lanes = buffer_for(builder, plan);
    if (plan->epilogue == EPILOGUE_NARROW) {
        plan->overflowed = aligned(builder, sizeof(Mask));
    }
    *step = (ProgramStep){
        .call = {.out = plan->lanes, .argument = node->argument},
        .epilogue = plan->epilogue,
        .overflowed = plan->overflowed,
        .branch = node->uniform ? 0 : builder->ordering.branch_of[plan - builder->plans],
        .makes_mask = node->type == LANE_MASK};
    unsigned narrow_operands = 0;
    for (unsigned i = 0; i < COUNT_OF(node->in) && node->in[i] != NODE_ID_NONE; i++) {
        narrow_operands |= (unsigned)(builder->plans[node->in[i]].node.type == LANE_F32) << i;
        connect_operand(builder, &step->call.in[i], node->in[i]);
    }
    LaneType type = plan->epilogue == EPILOGUE_PLAIN ? node->type : LANE_F64;
    /* cppcheck-suppress assignBoolToPointer ; it takes Loop for the type that a loop returns */
    step->loop = loops_find(node->op, type, narrow_operands, plan->epilogue);
    /* cppcheck-suppress assignBoolToPointer */
    step->plain = loops_find(node->op, type, narrow_operands, EPILOGUE_PLAIN);
    step->call.wanted = &program->branches[step->branch].lanes;
}

static void place(Builder *builder, Plan *plan)
{
    if (plan->node.op <= OP_ID) {
        place_leaf(builder, plan);
    } else if (plan->node.op == OP_OVERFLOWED) {
        Operand unused;
        plan->lanes = builder->plans[plan->node.in[0]].overflowed;
        connect_operand(builder, &unused, plan->node.in[0]);
    } else {
        place_step(builder, plan);
    }
}

static void place_all(Builder *builder)
{
    Program *program = builder->program;
    const Graph *graph = builder->graph;
    uint32_t count = builder->ordering.nodes.count;
    program->prologue.items = ARENA_NEW(builder->arena, ProgramStep, count);
    program->steps.items = ARENA_NEW(builder->arena, ProgramStep, count);
    uint32_t most_uses = graph->accesses.count;
    for (uint32_t i = 0; i < count; i++) {
        most_uses += builder->plans[builder->ordering.nodes.items[i]].node.op == OP_HAS;
    }
    program->uses = ARENA_NEW(builder->arena, ComponentUse, most_uses);
    for (uint32_t i = 0; i < count; i++) {
        place(builder, &builder->plans[builder->ordering.nodes.items[i]]);
    }
    for (uint32_t i = 1; i < builder->ordering.branches.count; i++) {
        const Branch *branch = &builder->ordering.branches.items[i];
        program->branches[i] = (BranchLanes){.parent = branch->parent,
                                             .holds = branch->holds,
                                             .mask = builder->plans[branch->condition].lanes};
    }
    for (uint32_t i = 0; i < graph->accesses.count; i++) {
        if (graph->accesses.items[i].stored != NODE_ID_NONE) {
            field_use_of(builder, i)->result =
                builder->plans[graph->accesses.items[i].stored].lanes;
        }
    }
    program->bail = builder->plans[graph->bail].lanes;
}

Program *program_build(const Graph *graph, Aspect aspect, KernelInput *inputs)
{
    Arena *arena = graph->arena;
    Program *program = ARENA_NEW(arena, Program, 1);
    Builder builder = {.graph = graph,
                       .arena = arena,
                       .program = program,
                       .aspect = aspect,
                       .inputs = inputs,
                       .plans = ARENA_NEW(arena, Plan, graph->nodes.count)};
    program->spare = aligned(&builder, BLOCK_LANES * sizeof(double));
    count_readers(&builder);
    fuse(&builder);
    order(&builder);
    place_all(&builder);
    return program;
}
