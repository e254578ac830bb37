/* Runs a function's bytecode on symbols. Every jump that is followed goes forwards, so instructions
 * are taken in order, each with the merge of all the flows that reach it. */
#include "script/chunks.h"
#include "script/compiler/bytecode.h"
#include "script/compiler/native/liveness.h"
#include "script/compiler/vector/bail.h"
#include "script/compiler/vector/flow.h"
#include "script/compiler/vector/intrinsics.h"
#include "script/compiler/vector/symbol_numbers.h"
#include "script/compiler/vector/symbols.h"
#include "script/compiler/vector/translation.h"
#include "script/compiler/vector/uniforms.h"
#include "script/errors.h"
#include "script/vm.h"

#include <string.h>

enum {
    INSTRUCTION_BUDGET = 6000,
    DUMP_BYTES_AN_INSTRUCTION = 512, /* Reading a function costs, however little of it runs. */
    DEEPEST_INLINING = 16,
    OPEN_RESULTS = -1,
    MOST_OPEN_RESULTS = 8,
};

typedef struct Frame {
    Translation *t;
    const Prototype *prototype;
    uint32_t function;
    const Source *source;
    int wanted;     /* Results, or OPEN_RESULTS. */
    Flow **waiting; /* By instruction. */
    Flow *returned; /* Its registers are the results. */
    uint32_t pc;
} Frame;

static Symbol *constant(const Frame *frame, uint32_t index)
{
    Translation *t = frame->t;
    const Constant *value = &frame->prototype->constants.items[index];
    switch (value->lua_type) {
    case LUA_TNUMBER:
        return value->is_integer ? symbol_integer(t, value->integer)
                                 : symbol_of(t, SYMBOL_FLOAT, graph_real(&t->graph, value->real));
    case LUA_TSTRING:
        return symbol_string(t, value->text, value->length);
    case LUA_TBOOLEAN:
        return symbol_of(t, SYMBOL_BOOLEAN, value->integer ? NODE_ID_ALL : NODE_ID_EMPTY);
    default:
        return t->nil;
    }
}

static const char *upvalue_name(const Frame *frame, uint32_t index)
{
    return index < frame->prototype->upvalue_names.count
               ? frame->prototype->upvalue_names.items[index]
               : "?";
}

static Symbol *upvalue(const Frame *frame, uint32_t index)
{
    Uniform source = {.source = UNIFORM_UPVALUE,
                      .operands = {frame->function},
                      .operand_count = 1,
                      .upvalue = (int)index + 1};
    return symbol_from_source(frame->t, source, upvalue_name(frame, index));
}

static void go_on(const Frame *frame, Flow *flow, uint32_t distance)
{
    Flow **waiting = &frame->waiting[frame->pc + distance];
    *waiting = flow_merge(frame->t, *waiting, flow);
}

/* A result of NULL means that all lanes bailed, and the flow ends. */
static void set_and_go_on(const Frame *frame, Flow *flow, Symbol *result, uint32_t distance)
{
    if (result) {
        flow->registers[frame->prototype->code.items[frame->pc].a] = result;
        go_on(frame, flow, distance);
    }
}

static void load(const Frame *frame, Flow *flow, const Instruction *in)
{
    Translation *t = frame->t;
    switch (in->opcode) {
    case BC_MOVE:
        set_and_go_on(frame, flow, flow->registers[in->b], 1);
        break;
    case BC_LOADI:
        set_and_go_on(frame, flow, symbol_integer(t, in->signed_bx), 1);
        break;
    case BC_LOADF:
        set_and_go_on(frame, flow, symbol_of(t, SYMBOL_FLOAT, graph_real(&t->graph, in->signed_bx)),
                      1);
        break;
    case BC_LOADK:
        set_and_go_on(frame, flow, constant(frame, in->bx), 1);
        break;
    case BC_LOADNIL:
        for (uint32_t i = 0; i <= in->b; i++) {
            flow->registers[in->a + i] = t->nil;
        }
        go_on(frame, flow, 1);
        break;
    case BC_GETUPVAL:
        set_and_go_on(frame, flow, upvalue(frame, in->b), 1);
        break;
    default:
        set_and_go_on(
            frame, flow,
            symbol_of(t, SYMBOL_BOOLEAN, in->opcode == BC_LOADTRUE ? NODE_ID_ALL : NODE_ID_EMPTY),
            in->opcode == BC_LFALSESKIP ? 2 : 1);
        break;
    }
}

static void get(const Frame *frame, Flow *flow, const Instruction *in)
{
    Symbol *object = in->opcode == BC_GETTABUP ? upvalue(frame, in->b) : flow->registers[in->b];
    Symbol *key;
    if (in->opcode == BC_GETTABLE || (in->opcode == BC_SELF && !in->k)) {
        key = flow->registers[in->c];
    } else if (in->opcode == BC_GETI) {
        key = symbol_integer(frame->t, in->c);
    } else {
        key = constant(frame, in->c);
    }
    if (in->opcode == BC_SELF) {
        flow->registers[in->a + 1] = object;
    }
    set_and_go_on(frame, flow, symbol_index(frame->t, flow, object, key), 1);
}

static void set(const Frame *frame, Flow *flow, const Instruction *in)
{
    Symbol *object = in->opcode == BC_SETTABUP ? upvalue(frame, in->a) : flow->registers[in->a];
    Symbol *key;
    if (in->opcode == BC_SETTABLE) {
        key = flow->registers[in->b];
    } else if (in->opcode == BC_SETI) {
        key = symbol_integer(frame->t, in->b);
    } else {
        key = constant(frame, in->b);
    }
    if (symbol_assign(frame->t, flow, object, key,
                      in->k ? constant(frame, in->c) : flow->registers[in->c])) {
        go_on(frame, flow, 1);
    }
}

/* Each is followed by an instruction for its metamethod, which numbers skip. */
static void calculate(const Frame *frame, Flow *flow, const Instruction *in)
{
    Translation *t = frame->t;
    Opcode opcode = in->opcode;
    Symbol *a = flow->registers[in->b];
    Symbol *result;
    if (opcode == BC_ADDI) {
        result = symbol_arithmetic(t, flow, OPERATOR_ADD, a, symbol_integer(t, in->signed_c));
    } else if (opcode == BC_SHRI) {
        result =
            symbol_arithmetic(t, flow, OPERATOR_SHIFT_RIGHT, a, symbol_integer(t, in->signed_c));
    } else if (opcode == BC_SHLI) {
        result =
            symbol_arithmetic(t, flow, OPERATOR_SHIFT_LEFT, symbol_integer(t, in->signed_c), a);
    } else if (opcode < BC_ADD) {
        result =
            symbol_arithmetic(t, flow, (Operator)(opcode - BC_ADDK), a, constant(frame, in->c));
    } else {
        result = symbol_arithmetic(t, flow, (Operator)(opcode - BC_ADD), a, flow->registers[in->c]);
    }
    set_and_go_on(frame, flow, result, 2);
}

static void apply_unary(const Frame *frame, Flow *flow, const Instruction *in)
{
    Translation *t = frame->t;
    Symbol *operand = flow->registers[in->b];
    Symbol *result;
    if (in->opcode == BC_UNM) {
        result = symbol_negation(t, flow, operand);
    } else if (in->opcode == BC_BNOT) {
        result = symbol_arithmetic(t, flow, OPERATOR_XOR, operand, symbol_integer(t, -1));
    } else {
        result = symbol_of(t, SYMBOL_BOOLEAN, graph_not(&t->graph, symbol_truth(t, flow, operand)));
    }
    set_and_go_on(frame, flow, result, 1);
}

/* NODE_ID_NONE if all lanes bailed. */
static NodeId condition_of(const Frame *frame, const Flow *flow, const Instruction *in)
{
    Translation *t = frame->t;
    Opcode opcode = in->opcode;
    if (opcode == BC_TEST || opcode == BC_TESTSET) {
        return symbol_truth(t, flow, flow->registers[opcode == BC_TEST ? in->a : in->b]);
    }
    Symbol *a = flow->registers[in->a];
    Symbol *b;
    if (opcode <= BC_LE) {
        b = flow->registers[in->b];
    } else if (opcode == BC_EQK) {
        b = constant(frame, in->b);
    } else {
        b = symbol_integer(t, in->signed_b);
    }
    if (opcode == BC_EQ || opcode == BC_EQK || opcode == BC_EQI) {
        return symbol_equals(t, flow, a, b);
    }
    a = symbol_number(t, flow, a);
    if (!a) {
        return NODE_ID_NONE;
    }
    b = symbol_number(t, flow, b);
    if (!b) {
        return NODE_ID_NONE;
    }
    Op op = opcode == BC_LT || opcode == BC_LTI || opcode == BC_GTI ? OP_LESS : OP_LESS_OR_EQUAL;
    if (opcode >= BC_GTI) {
        return number_compare(t, flow, op, b, a);
    }
    return number_compare(t, flow, op, a, b);
}

/* The lanes in which the condition is k take the jump that follows, and the others skip it. */
static void branch(const Frame *frame, const Flow *flow, const Instruction *in)
{
    Translation *t = frame->t;
    NodeId condition = condition_of(frame, flow, in);
    if (condition == NODE_ID_NONE) {
        return;
    }
    NodeId jumps = in->k ? condition : graph_not(&t->graph, condition);
    Flow *jumping = flow_fork(t, flow, jumps);
    if (jumping && (in->opcode == BC_TEST || in->opcode == BC_TESTSET)) {
        jumping->registers[in->a] =
            symbol_once_tested(t, flow->registers[in->opcode == BC_TEST ? in->a : in->b], in->k);
    }
    go_on(frame, jumping, 1);
    go_on(frame, flow_fork(t, flow, graph_not(&t->graph, jumps)), 2);
}

static void finish(Frame *frame, Flow *flow, Values results)
{
    Translation *t = frame->t;
    uint32_t count = frame->wanted == OPEN_RESULTS ? results.count : (uint32_t)frame->wanted;
    Symbol **registers = ARENA_NEW(t->scratch, Symbol *, count);
    for (uint32_t i = 0; i < count; i++) {
        registers[i] = i < results.count ? results.items[i] : t->nil;
    }
    flow->registers = registers;
    flow->register_count = count;
    flow->top = 0;
    frame->returned = flow_merge(t, frame->returned, flow);
}

static Values registers_from(Flow *flow, uint32_t first, uint32_t count_plus_one)
{
    uint32_t count = count_plus_one != 0 ? count_plus_one - 1 : flow->top - first;
    flow->top = 0;
    return (Values){flow->registers + first, count};
}

static bool inline_call(Translation *t, Flow *flow, const Symbol *function, Values arguments,
                        int wanted, Values *results);

static bool is_lua_function(const Translation *t, const Symbol *symbol)
{
    int index = symbol->kind == SYMBOL_OBJECT
                    ? uniforms_stack_index(&t->kernel->uniforms, symbol->uniform)
                    : 0;
    return index != 0 && lua_isfunction(t->lua, index) && !lua_iscfunction(t->lua, index);
}

static void call(Frame *frame, Flow *flow, const Instruction *in)
{
    Translation *t = frame->t;
    const Symbol *function = flow->registers[in->a];
    Values arguments = registers_from(flow, in->a + 1, in->b);
    int wanted = in->opcode == BC_TAILCALL ? frame->wanted : (int)in->c - 1;
    Values results;
    bool returns;
    if (is_lua_function(t, function)) {
        returns = inline_call(t, flow, function, arguments, wanted, &results);
    } else {
        returns = intrinsics_call(t, flow, function, arguments, &results);
    }
    if (!returns) {
        return;
    }
    uint32_t count = wanted == OPEN_RESULTS ? results.count : (uint32_t)wanted;
    if (in->opcode == BC_TAILCALL) {
        finish(frame, flow, results);
    } else if (in->a + count > flow->register_count) {
        bail_all(t, flow, "passes on more than %d results", MOST_OPEN_RESULTS);
    } else {
        for (uint32_t i = 0; i < count; i++) {
            flow->registers[in->a + i] = i < results.count ? results.items[i] : t->nil;
        }
        flow->top = wanted == OPEN_RESULTS ? in->a + count : 0;
        go_on(frame, flow, 1);
    }
}

/* Whether the new table is an argument of the call that starts a `for`, as in `world:each{...}`. */
static bool is_for_a_loop(const Prototype *prototype, const Instruction *table)
{
    const Instruction *last = prototype->code.items + prototype->code.count - 1;
    for (const Instruction *in = table + 1; in < last; in++) {
        RegisterSet written = {0};
        liveness_add_writes(&written, in);
        if (in->opcode == BC_CALL && in->a < table->a) {
            return table->a < in->a + in->b && in[1].opcode == BC_TFORPREP;
        }
        if (liveness_has(&written, table->a)) {
            return false;
        }
    }
    return false;
}

static void give_up(const Frame *frame, const Flow *flow, const Instruction *in)
{
    static const char *const reasons[BC_COUNT] = {[BC_NEWTABLE] = "makes a table",
                                                  [BC_LEN] = "takes a length with #",
                                                  [BC_CONCAT] = "joins strings",
                                                  [BC_JMP] = "loops",
                                                  [BC_FORPREP] = "loops",
                                                  [BC_TFORPREP] = "loops",
                                                  [BC_CLOSURE] = "makes a function",
                                                  [BC_TBC] = "has a <close> variable",
                                                  [BC_VARARG] = "uses ..."};
    if (in->opcode == BC_SETUPVAL) {
        bail_all(frame->t, flow, "assigns to '%s', which is outside the function",
                 upvalue_name(frame, in->b));
    } else if (in->opcode == BC_NEWTABLE && is_for_a_loop(frame->prototype, in)) {
        bail_all(frame->t, flow, "%s", reasons[BC_TFORPREP]);
    } else {
        bail_all(frame->t, flow, "%s",
                 reasons[in->opcode] ? reasons[in->opcode] : "does something that kernels can't");
    }
}

static void dispatch(Frame *frame, Flow *flow, const Instruction *in)
{
    Opcode opcode = in->opcode;
    if (opcode <= BC_GETUPVAL && opcode != BC_LOADKX) {
        load(frame, flow, in);
    } else if ((opcode >= BC_GETTABUP && opcode <= BC_GETFIELD) || opcode == BC_SELF) {
        get(frame, flow, in);
    } else if (opcode >= BC_SETTABUP && opcode <= BC_SETFIELD) {
        set(frame, flow, in);
    } else if (opcode >= BC_ADDI && opcode <= BC_SHR) {
        calculate(frame, flow, in);
    } else if (opcode >= BC_UNM && opcode <= BC_NOT) {
        apply_unary(frame, flow, in);
    } else if (opcode >= BC_EQ && opcode <= BC_TESTSET) {
        branch(frame, flow, in);
    } else if ((opcode == BC_JMP && in->jump >= 0) || opcode == BC_CLOSE) {
        go_on(frame, flow, opcode == BC_JMP ? (uint32_t)in->jump + 1 : 1);
    } else if (opcode == BC_CALL || opcode == BC_TAILCALL) {
        call(frame, flow, in);
    } else if (opcode == BC_RETURN) {
        finish(frame, flow, registers_from(flow, in->a, in->b));
    } else if (opcode == BC_RETURN0 || opcode == BC_RETURN1) {
        finish(frame, flow, registers_from(flow, in->a, opcode == BC_RETURN1 ? 2 : 1));
    } else {
        give_up(frame, flow, in);
    }
}

typedef enum Need {
    NEED_NOTHING,
    NEED_ONE_KIND,
    NEED_ONE_KEY,
    NEED_COMPARABLE, /* One kind, or else a number in every lane. */
} Need;

/* What each instruction needs of the registers that A, B and C name. */
static const Need NEEDS[BC_COUNT][3] = {
    [BC_GETTABLE] = {NEED_NOTHING, NEED_ONE_KIND, NEED_ONE_KEY},
    [BC_GETI] = {NEED_NOTHING, NEED_ONE_KIND},
    [BC_GETFIELD] = {NEED_NOTHING, NEED_ONE_KIND},
    [BC_SELF] = {NEED_NOTHING, NEED_ONE_KIND},
    [BC_SETTABLE] = {NEED_ONE_KIND, NEED_ONE_KEY},
    [BC_SETI] = {NEED_ONE_KIND},
    [BC_SETFIELD] = {NEED_ONE_KIND},
    [BC_EQ] = {NEED_COMPARABLE, NEED_COMPARABLE},
    [BC_EQK] = {NEED_COMPARABLE},
    [BC_EQI] = {NEED_COMPARABLE},
    [BC_CALL] = {NEED_ONE_KIND},
    [BC_TAILCALL] = {NEED_ONE_KIND},
};

/* The choice in that register that keeps the need from being met, or NULL. */
static const Symbol *undecided(Translation *t, const Flow *flow, uint32_t index, Need need)
{
    if (need == NEED_NOTHING) {
        return NULL;
    }
    Symbol *symbol = flow->registers[index] = symbol_within(t, flow, flow->registers[index]);
    if (need == NEED_ONE_KEY) {
        symbol = flow->registers[index] = symbol_spelled_out(t, symbol);
    }
    bool met = symbol->kind != SYMBOL_CHOICE ||
               (need == NEED_COMPARABLE && !symbol_numeric(t, symbol)->culprit);
    return met ? NULL : symbol;
}

/* Where an operand is one thing in some lanes and another in the rest, as an optional component is,
 * the flow splits and the instruction is done for each. */
static void execute(Frame *frame, Flow *flow)
{
    Translation *t = frame->t;
    const Instruction *in = &frame->prototype->code.items[frame->pc];
    const uint32_t operands[] = {in->a, in->b, in->c};
    t->place = (SourceLoc){frame->source, in->line, 0};
    translation_spend(t, 1);
    for (size_t i = 0; i < COUNT_OF(operands); i++) {
        const Symbol *choice = undecided(t, flow, operands[i], NEEDS[in->opcode][i]);
        for (int side = 0; choice && side < 2; side++) {
            Flow *fork =
                flow_fork(t, flow, side == 0 ? choice->mask : graph_not(&t->graph, choice->mask));
            if (fork) {
                fork->registers[operands[i]] = side == 0 ? choice->then : choice->otherwise;
                execute(frame, fork);
            }
        }
        if (choice) {
            return;
        }
    }
    dispatch(frame, flow, in);
}

static Frame frame_for(Translation *t, uint32_t function, int wanted)
{
    Frame frame = {.t = t, .function = function, .wanted = wanted};
    lua_pushvalue(t->lua, uniforms_stack_index(&t->kernel->uniforms, function));
    frame.prototype = bytecode_of_function(t->lua, t->scratch, &frame.source);
    lua_pop(t->lua, 1);
    translation_spend(t, t->vm->text.length / DUMP_BYTES_AN_INSTRUCTION);
    return frame;
}

static const char *why_not_inlined(const Translation *t, const Frame *frame)
{
    const Uniform *uniforms = t->kernel->uniforms.list.items;
    for (uint32_t i = 0; i < t->active_functions.count; i++) {
        if (uniforms[t->active_functions.items[i]].identity == uniforms[frame->function].identity) {
            return "is recursive";
        }
    }
    if (!frame->prototype) {
        return "is in a bytecode format that isn't known";
    }
    if (frame->prototype->is_vararg) {
        return "takes ...";
    }
    return t->active_functions.count >= DEEPEST_INLINING ? "is too many calls deep" : NULL;
}

static Flow *entry_flow(Translation *t, const Flow *caller, const Prototype *prototype,
                        Values arguments)
{
    Flow *flow = arena_duplicate(t->scratch, caller, 1, sizeof *caller);
    flow->register_count = prototype->register_count + MOST_OPEN_RESULTS;
    flow->registers = ARENA_NEW(t->scratch, Symbol *, flow->register_count);
    for (uint32_t i = 0; i < flow->register_count; i++) {
        flow->registers[i] =
            i < prototype->parameter_count && i < arguments.count ? arguments.items[i] : t->nil;
    }
    return flow;
}

/* Leaves the flow with the lanes that return, and what they have stored. False if none does. */
static bool inline_call(Translation *t, Flow *flow, const Symbol *function, Values arguments,
                        int wanted, Values *results)
{
    Frame frame = frame_for(t, function->uniform, wanted);
    const char *obstacle = why_not_inlined(t, &frame);
    if (obstacle) {
        return bail_all(t, flow, "'%s' %s", function->name, obstacle);
    }
    SourceLoc caller = t->place;
    ARENA_PUSH(t->scratch, t->active_functions, function->uniform);
    frame.waiting = ARENA_NEW(t->scratch, Flow *, frame.prototype->code.count + 2);
    frame.waiting[0] = entry_flow(t, flow, frame.prototype, arguments);
    for (; frame.pc < frame.prototype->code.count; frame.pc++) {
        if (frame.waiting[frame.pc]) {
            execute(&frame, frame.waiting[frame.pc]);
        }
    }
    t->active_functions.count--;
    t->place = caller;
    if (frame.returned) {
        flow->mask = frame.returned->mask;
        memcpy(flow->fields, frame.returned->fields, sizeof flow->fields);
        *results = (Values){frame.returned->registers, frame.returned->register_count};
    }
    return frame.returned != NULL;
}

const char *translation_format(Translation *t, const char *format, va_list arguments)
{
    Buffer *text = error_message(t->vm);
    buffer_vformat(text, format, arguments);
    return arena_string(t->scratch, buffer_string(text), text->length);
}

static void build(Translation *t)
{
    Kernel *kernel = t->kernel;
    KernelInput *inputs = ARENA_NEW(&kernel->arena, KernelInput, t->graph.input_count);
    kernel->uniforms.inputs = inputs;
    if (t->vm->native) {
        kernel->fused = fused_build(&t->graph, t->aspect, inputs);
    } else {
        kernel->blocks = program_build(&t->graph, t->aspect, inputs);
    }
}

static void translate_each(Translation *t, int function)
{
    Graph *graph = &t->graph;
    graph_init(graph, &t->kernel->arena);
    graph->input_count = DT_INPUT + 1;
    t->nil = symbol_of(t, SYMBOL_NIL, NODE_ID_NONE);
    lua_pushvalue(t->lua, function);
    const Symbol *each = symbol_from_source(t, (Uniform){.source = UNIFORM_CONSTANT}, "each");
    Symbol *self = symbol_of(t, SYMBOL_SELF, graph_op(graph, OP_ID, NODE_ID_NONE, NODE_ID_NONE));
    Symbol *arguments[] = {self,
                           symbol_of(t, SYMBOL_FLOAT, graph_input(graph, DT_INPUT, LANE_F64))};
    Flow flow = {.mask = NODE_ID_ALL};
    Values results;
    if (!is_lua_function(t, each)) {
        bail_all(t, &flow, "'each' isn't a Lua function");
        return;
    }
    bool returns = inline_call(t, &flow, each, (Values){arguments, 2}, 0, &results);
    if (returns && graph->bail != NODE_ID_ALL && !t->kernel->explores) {
        symbol_finish_stores(t, &flow);
        build(t);
    }
}

static bool try_translating(Translation *t, int function)
{
    if (setjmp(t->escape)) {
        return false;
    }
    translate_each(t, function);
    return true;
}

void translation_run(lua_State *lua, int function, Aspect aspect, Kernel *kernel)
{
    Vm *vm = vm_of(lua);
    int top = lua_gettop(lua);
    Translation t = {.lua = lua,
                     .vm = vm,
                     .kernel = kernel,
                     .scratch = &kernel->scratch,
                     .aspect = aspect,
                     .budget = INSTRUCTION_BUDGET};
    kernel->arena = kernel->scratch = (Arena){.memory = vm->config->memory, .escape = &t.escape};
    uniforms_begin(lua, &kernel->uniforms);
    bool translated = try_translating(&t, function);
    if (!translated) {
        kernel->is_too_large |= kernel->uniforms.list.count == MAX_UNIFORMS;
        kernel->uniforms.list.count = kernel->uniforms.observed.count = 0;
    }
    arena_free(&kernel->scratch);
    kernel->arena.escape = kernel->scratch.escape = NULL;
    /* One that only ran out of memory is tried again later. */
    kernel->is_whole = translated || kernel->is_too_large;
    lua_settop(lua, top);
}
