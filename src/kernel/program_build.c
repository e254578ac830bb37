/* Fuses what one loop can do at once, finds the branch in which each result is needed, orders the
 * steps and shares buffers between results that are never wanted together. */
#include "kernel/program.h"

#include <string.h>

typedef struct Plan {
    GraphNode node; /* After fusing. */
    Epilogue epilogue;
    uint32_t readers; /* Not yet scheduled. */
    uint32_t branch;
    bool reached;
    bool scheduled;
    void *lanes;
    Mask *overflowed;
} Plan;

typedef struct Builder {
    const Graph *graph;
    Arena *arena;
    Program *program;
    Aspect aspect;
    Plan *plans;
    ARRAY(NodeId) order;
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

static uint32_t branch_within(Builder *builder, uint32_t parent, NodeId condition, bool holds)
{
    Program *program = builder->program;
    if (condition == NODE_ID_ALL) {
        return parent;
    }
    for (uint32_t i = program->branches.count - 1; i > parent; i--) {
        const Branch *branch = &program->branches.items[i];
        if (branch->parent == parent && branch->condition == condition && branch->holds == holds) {
            return i;
        }
    }
    ARENA_PUSH(builder->arena, program->branches,
               (Branch){.parent = parent,
                        .depth = program->branches.items[parent].depth + 1,
                        .condition = condition,
                        .holds = holds});
    return program->branches.count - 1;
}

static void need_within(Builder *builder, NodeId id, uint32_t branch)
{
    Plan *plan = &builder->plans[id];
    const Branch *branches = builder->program->branches.items;
    for (uint32_t other = plan->branch; plan->reached && other != branch;) {
        uint32_t *deeper = branches[other].depth > branches[branch].depth ? &other : &branch;
        *deeper = branches[*deeper].parent;
    }
    plan->branch = branch;
    plan->reached = true;
}

static void find_branches(Builder *builder)
{
    const Graph *graph = builder->graph;
    ARENA_PUSH(builder->arena, builder->program->branches, (Branch){0});
    need_within(builder, graph->bail, 0);
    for (uint32_t i = 0; i < graph->accesses.count; i++) {
        need_within(builder, graph->accesses.items[i].stored, 0);
    }
    for (NodeId id = graph->nodes.count - 1; id > NODE_ID_NONE; id--) {
        const Plan *plan = &builder->plans[id];
        const NodeId *in = plan->node.in;
        bool branches =
            !plan->node.uniform &&
            (plan->node.op == OP_SELECT || plan->node.op == OP_AND || plan->node.op == OP_AND_NOT);
        for (size_t i = 0; plan->reached && i < COUNT_OF(plan->node.in) && in[i] != NODE_ID_NONE;
             i++) {
            uint32_t branch = plan->branch;
            if (branches && i > 0) {
                branch = branch_within(builder, branch, in[0], i == 1);
            }
            need_within(builder, in[i], branch);
        }
    }
}

/* Depth first, with a mask before what it selects from, so a branch's condition is known before any
 * step within it. The stack is explicit, since a long function makes a deep graph. */
static void schedule(Builder *builder, NodeId root)
{
    ARRAY(NodeId) stack = {0};
    ARENA_PUSH(builder->arena, stack, root);
    while (stack.count > 0) {
        NodeId id = stack.items[stack.count - 1];
        Plan *plan = &builder->plans[id];
        size_t next = 0;
        while (next < COUNT_OF(plan->node.in) && builder->plans[plan->node.in[next]].scheduled) {
            next++;
        }
        if (!plan->scheduled && next < COUNT_OF(plan->node.in)) {
            ARENA_PUSH(builder->arena, stack, plan->node.in[next]);
            continue;
        }
        if (!plan->scheduled) {
            ARENA_PUSH(builder->arena, builder->order, id);
        }
        plan->scheduled = true;
        stack.count--;
    }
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
        program->inputs[node->argument] = (KernelInput){plan->lanes, node->type};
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
    Step *step = &list->items[list->count++];
    plan->lanes = buffer_for(builder, plan);
    if (plan->epilogue == EPILOGUE_NARROW) {
        plan->overflowed = aligned(builder, sizeof(Mask));
    }
    *step = (Step){.call = {.out = plan->lanes, .argument = node->argument},
                   .epilogue = plan->epilogue,
                   .overflowed = plan->overflowed,
                   .branch = node->uniform ? 0 : plan->branch,
                   .makes_mask = node->type == LANE_MASK};
    unsigned narrow_operands = 0;
    for (unsigned i = 0; i < COUNT_OF(node->in) && node->in[i] != NODE_ID_NONE; i++) {
        narrow_operands |= (unsigned)(builder->plans[node->in[i]].node.type == LANE_F32) << i;
        connect_operand(builder, &step->call.in[i], node->in[i]);
    }
    LaneType type = plan->epilogue == EPILOGUE_PLAIN ? node->type : LANE_F64;
    /* cppcheck-suppress assignBoolToPointer ; it takes Loop for the type that a loop returns */
    step->loop = program->loops->find(node->op, type, narrow_operands, plan->epilogue);
    /* cppcheck-suppress assignBoolToPointer */
    step->plain = program->loops->find(node->op, type, narrow_operands, EPILOGUE_PLAIN);
    step->call.wanted = &program->branches.items[step->branch].lanes;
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
    uint32_t count = builder->order.count;
    program->prologue.items = ARENA_NEW(builder->arena, Step, count);
    program->steps.items = ARENA_NEW(builder->arena, Step, count);
    uint32_t most_uses = graph->accesses.count;
    for (uint32_t i = 0; i < count; i++) {
        most_uses += builder->plans[builder->order.items[i]].node.op == OP_HAS;
    }
    program->uses = ARENA_NEW(builder->arena, ComponentUse, most_uses);
    for (uint32_t i = 0; i < count; i++) {
        place(builder, &builder->plans[builder->order.items[i]]);
    }
    for (uint32_t i = 1; i < program->branches.count; i++) {
        program->branches.items[i].mask =
            builder->plans[program->branches.items[i].condition].lanes;
    }
    for (uint32_t i = 0; i < graph->accesses.count; i++) {
        if (graph->accesses.items[i].stored != NODE_ID_NONE) {
            field_use_of(builder, i)->result =
                builder->plans[graph->accesses.items[i].stored].lanes;
        }
    }
    program->bail = builder->plans[graph->bail].lanes;
}

Program *program_build(const Graph *graph, Aspect aspect, const LoopSet *loops)
{
    Arena *arena = graph->arena;
    Program *program = ARENA_NEW(arena, Program, 1);
    Builder builder = {.graph = graph,
                       .arena = arena,
                       .program = program,
                       .aspect = aspect,
                       .plans = ARENA_NEW(arena, Plan, graph->nodes.count)};
    *program = (Program){.loops = loops,
                         .inputs = ARENA_NEW(arena, KernelInput, graph->input_count),
                         .input_count = graph->input_count,
                         .spare = aligned(&builder, BLOCK_LANES * sizeof(double))};
    count_readers(&builder);
    fuse(&builder);
    find_branches(&builder);
    builder.plans[NODE_ID_NONE].scheduled = true;
    for (uint32_t i = 0; i < graph->accesses.count; i++) {
        schedule(&builder, graph->accesses.items[i].stored);
    }
    schedule(&builder, graph->bail);
    place_all(&builder);
    return program;
}
