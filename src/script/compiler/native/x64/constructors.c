/* Making tables and closures. */
#include "script/compiler/native/slow_paths.h"
#include "script/compiler/native/x64/lower.h"
#include "script/internals/objects.h"

enum {
    MOST_FORESEEN_KEYS = 32,
    LONGEST_LOOK_AHEAD = 400,
};

typedef struct Keys {
    const LuaString *items[MOST_FORESEEN_KEYS];
    uint32_t count;
} Keys;

static void add_key(Keys *keys, const LuaValue *key)
{
    for (uint32_t i = 0; i < keys->count; i++) {
        if (keys->items[i] == key->string) {
            return;
        }
    }
    if (key->tag == TAG_SHORT_STRING && keys->count < MOST_FORESEEN_KEYS) {
        keys->items[keys->count++] = key->string;
    }
}

/* The fields that the code is about to give the new table: those of its constructor, and those that
 * follow, as after `local self = setmetatable({}, Class)`. A wrong guess costs an empty node. */
static Keys foresee_keys(const Codegen *gen)
{
    const Function *function = gen->context.frame->function;
    const LuaProto *proto = function->proto;
    Keys keys = {.count = 0};
    uint32_t table = gen->in.a;
    for (uint32_t pc = gen->pc + 2;
         pc < gen->pc + LONGEST_LOOK_AHEAD && pc < (uint32_t)proto->code_count;) {
        Instruction in = bytecode_decode(proto->code[pc]);
        bool sets_other_key = (in.opcode == BC_SETTABLE || in.opcode == BC_SETI) && in.a == table;
        if (!liveness_has(&function->points[pc].live, table) || sets_other_key) {
            break;
        }
        if (in.opcode == BC_SETFIELD && in.a == table) {
            add_key(&keys, &proto->constants[in.b]);
        } else if (in.opcode == BC_CALL && in.a + 1 == table && in.b == 3 && in.c == 2) {
            table = in.a;
        }
        pc = liveness_next(&in, pc);
    }
    return keys;
}

/* Where the constructor stores its last item, if that is a call or `...`, or else zero. Lua leaves
 * such an item out of the array's size, but it nearly always gives one value. */
static uint32_t find_open_item(const Codegen *gen)
{
    const Function *function = gen->context.frame->function;
    const LuaProto *proto = function->proto;
    for (uint32_t pc = gen->pc + 2;
         pc < gen->pc + LONGEST_LOOK_AHEAD && pc < (uint32_t)proto->code_count;) {
        Instruction in = bytecode_decode(proto->code[pc]);
        if (!liveness_has(&function->points[pc].live, gen->in.a)) {
            return 0;
        }
        if (in.opcode == BC_SETLIST && in.a == gen->in.a) {
            return in.b == 0 ? pc : 0;
        }
        pc = liveness_next(&in, pc);
    }
    return 0;
}

static const LuaTable *make_shape(Codegen *gen)
{
    Arena *arena = &gen->native->arena;
    Keys keys = foresee_keys(gen);
    LuaTable *shape = ARENA_NEW(arena, LuaTable, 1);
    shape->limit = bytecode_wide_c(codegen_proto(gen)->code + gen->pc);
    shape->nodes = gen->native->built_ins.no_nodes;
    if (gen->in.b == 0 && keys.count == 0) {
        FlowPoint *point = &gen->context.frame->function->points[gen->pc];
        point->open_item_pc = find_open_item(gen);
        shape->limit += point->open_item_pc != 0;
        return shape;
    }
    shape->node_bits = (uint8_t)(gen->in.b > 0 ? gen->in.b - 1 : 0);
    while (layout_node_count(shape) < keys.count) {
        shape->node_bits++;
    }
    shape->nodes = ARENA_NEW(arena, LuaNode, layout_node_count(shape));
    object_lay_out_keys(shape, keys.items, keys.count);
    return shape;
}

/* Leaves the object in rax. A closure's helper also takes the running function's cell. */
static void allocate(Codegen *gen, uintptr_t helper, const void *detail)
{
    if (gen->attempt.tier != TIER_INLINE) {
        Site *site = c_call_site(gen);
        site->detail = detail;
        c_call_slow(gen, C_FUNCTION(slow_new_object), site);
        return;
    }
    emit_immediate(gen, X64_CMP_IMMEDIATE, 8,
                   codegen_address(gen, &gen->native->thread->heap->debt), 0);
    codegen_retry(gen, IF_GREATER, TIER_SLOW);
    emit_pointer(gen, RAX, detail);
    emit(gen, X64_LEA, 8, RDX, codegen_slot(gen->context.frame->closure));
    c_call_helper(gen, helper, gen->native->thread);
    emit_registers(gen, X64_TEST, 8, RAX, RAX);
    codegen_retry(gen, IF_ZERO, TIER_SLOW);
}

void lower_new_table(Codegen *gen)
{
    const LuaTable **shape = &gen->context.frame->function->points[gen->pc].shape;
    if (!*shape) {
        *shape = make_shape(gen);
    }
    allocate(gen, C_FUNCTION(object_new_table), *shape);
    uint32_t slot = codegen_register(gen, gen->in.a);
    emit_move(gen, locals_define(gen, slot, TAG_TABLE), RAX);
    gen->locals[slot].kind = LOCAL_SHAPED;
    gen->locals[slot].detail = *shape;
    gen->locals[slot].flags |= LOCAL_FRESH;
    control_next(gen);
}

/* A table with nodes is left to the slow path, since some of their keys may be integers. */
static bool fit_array(LuaThread *thread, LuaTable *table, uint32_t size)
{
    return !table->last_free && object_resize_array(thread, table, size);
}

void lower_set_list(Codegen *gen)
{
    uint32_t slot = codegen_register(gen, gen->in.a);
    if (!lower_count_results(gen, slot) || !locals_know(gen, slot)) {
        return;
    }
    if (gen->context.top == TOP_IN_THREAD) {
        lower_slowly(gen);
        return;
    }
    uint32_t count = gen->in.b != 0 ? gen->in.b : (uint32_t)gen->context.top - slot - 1;
    uint32_t before = bytecode_wide_c(codegen_proto(gen)->code + gen->pc);
    const Local *local = &gen->locals[slot];
    Gpr table = locals_cache(gen, slot, RDX);
    if (!(local->flags & LOCAL_FRESH)) {
        emit_immediate(gen, X64_TEST_IMMEDIATE, 1, MEMBER(table, LuaTable, color), COLOR_BLACK);
        codegen_retry(gen, IF_NOT_ZERO, TIER_SLOW);
    }
    if (gen->attempt.tier == TIER_HELPER && gen->in.b == 0) {
        emit_move(gen, RAX, table);
        x64_move_constant(gen->assembler, RDX, before + count);
        c_call_helper(gen, C_FUNCTION(fit_array), gen->native->thread);
        emit_registers(gen, X64_TEST, 1, RAX, RAX);
        codegen_retry(gen, IF_ZERO, TIER_SLOW);
    } else if (gen->in.b == 0 || !(local->flags & LOCAL_FRESH)) {
        emit_immediate(gen, X64_CMP_IMMEDIATE, 4, MEMBER(table, LuaTable, limit),
                       (int32_t)(before + count));
        /* The last batch gives the array its exact size, as in Lua. */
        codegen_retry(gen, gen->in.b == 0 ? IF_NOT_EQUAL : IF_BELOW,
                      gen->in.b == 0 ? TIER_HELPER : TIER_SLOW);
    }
    emit(gen, X64_MOV, 8, RAX, MEMBER(table, LuaTable, array));
    for (uint32_t i = 0; i < count; i++) {
        locals_store(gen, x64_at(RAX, (ptrdiff_t)((before + i) * sizeof(LuaValue))),
                     locals_term(gen, slot + 1 + i));
    }
    gen->context.top = TOP_UNUSED;
    gen->is_exact = false;
    control_next(gen);
}

void lower_closure(Codegen *gen)
{
    const LuaProto *proto = codegen_proto(gen)->children[gen->in.bx];
    uint32_t slot = codegen_register(gen, gen->in.a);
    locals_flush(gen, gen->context.frame->closure);
    allocate(gen, C_FUNCTION(object_new_closure), proto);
    emit_move(gen, locals_define(gen, slot, TAG_LUA_CLOSURE), RAX);
    gen->locals[slot].kind = LOCAL_FUNCTION;
    gen->locals[slot].detail = function_find(gen->native, proto);
    for (int i = 0; i < proto->capture_count; i++) {
        if (proto->captures[i].is_register) {
            gen->locals[codegen_register(gen, proto->captures[i].index)].flags |= LOCAL_CAPTURED;
        }
    }
    control_next(gen);
}
