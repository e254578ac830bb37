#include "script/compiler/native/x64/intrinsics.h"

#include "script/compiler/native/x64/arithmetic.h"
#include "script/compiler/native/x64/entities.h"
#include "script/compiler/native/x64/lower.h"
#include "script/compiler/native/x64/metamethods.h"
#include "script/compiler/native/x64/tables.h"

enum {
    MOST_ARGUMENTS = 4
};

static void return_arguments(Codegen *gen, const Call *call, int count)
{
    for (int i = 0; i < count; i++) {
        locals_move(gen, call->function + (uint32_t)i, intrinsic_argument(gen, call, i));
    }
    lower_call_results(gen, call, count);
}

static bool call_assert(Codegen *gen, const Call *call)
{
    if (intrinsic_argument(gen, call, 0).local.tag <= TAG_FALSE) {
        return false;
    }
    return_arguments(gen, call, call->argument_count);
    return true;
}

static bool call_ipairs(Codegen *gen, const Call *call)
{
    const BuiltIn *step = built_ins_with_intrinsic(&gen->native->built_ins, INTRINSIC_IPAIRS_STEP);
    locals_define_constant(gen, call->function, &step->value);
    locals_move(gen, call->function + 2, locals_integer(gen, 0));
    lower_call_results(gen, call, 3);
    return true;
}

static bool call_type(Codegen *gen, const Call *call)
{
    const LuaString *name =
        gen->native->built_ins
            .type_names[intrinsic_argument(gen, call, 0).local.tag & TAG_TYPE_MASK];
    locals_define_constant(gen, call->function,
                           &(LuaValue){.string = (LuaString *)name, .tag = TAG_SHORT_STRING});
    lower_call_results(gen, call, 1);
    return true;
}

static void guard_no_metatable(Codegen *gen, Term table, Tier otherwise)
{
    if (!(table.local.flags & LOCAL_FRESH)) {
        emit_immediate(gen, X64_CMP_IMMEDIATE, 8,
                       MEMBER(locals_read(gen, table, RAX), LuaTable, metatable), 0);
        codegen_retry(gen, IF_NOT_EQUAL, otherwise);
    }
}

static bool call_setmetatable(Codegen *gen, const Call *call)
{
    if (call->argument_count != 2 || intrinsic_argument(gen, call, 1).local.tag != TAG_TABLE) {
        return false;
    }
    uint32_t metatable = call->function + 2;
    if (!locals_see(gen, metatable)) {
        return true;
    }
    guard_no_metatable(gen, intrinsic_argument(gen, call, 0), TIER_HELPER);
    X64Operand finalizer =
        table_find_field(gen, metatable, gen->native->built_ins.metamethods[METAMETHOD_GC]);
    emit_immediate(gen, X64_TEST_IMMEDIATE, 1, codegen_tag(finalizer), TAG_TYPE_MASK);
    codegen_retry(gen, IF_NOT_ZERO, TIER_SLOW);
    Gpr table = locals_read(gen, intrinsic_argument(gen, call, 0), RAX);
    table_guard_barrier(gen, table, locals_term(gen, metatable));
    emit(gen, X64_MOV_TO, 8, locals_read(gen, locals_term(gen, metatable), RCX),
         MEMBER(table, LuaTable, metatable));
    context_forget_shapes(&gen->context);
    gen->is_exact = false;
    return_arguments(gen, call, 1);
    return true;
}

/* Puts the length of the table, which is the first argument, in a temporary. */
static Term list_length(Codegen *gen, const Call *call)
{
    uint32_t length = call->function + 1 + (uint32_t)call->argument_count;
    guard_no_metatable(gen, intrinsic_argument(gen, call, 0), TIER_SLOW);
    table_length(gen, length, call->function + 1);
    return locals_term(gen, length);
}

static bool call_insert(Codegen *gen, const Call *call)
{
    if (call->argument_count != 2) {
        return false;
    }
    if (locals_see(gen, call->function + 1)) {
        Term length = list_length(gen, call);
        arithmetic_compute(gen, LUA_OPADD, length.slot, length, locals_integer(gen, 1));
        table_store(gen, call->function + 1, locals_term(gen, length.slot),
                    intrinsic_argument(gen, call, 1));
        lower_call_results(gen, call, 0);
    }
    return true;
}

static bool call_remove(Codegen *gen, const Call *call)
{
    if (call->argument_count != 1) {
        return false;
    }
    locals_load(gen, RAX, list_length(gen, call));
    Gpr table = locals_read(gen, intrinsic_argument(gen, call, 0), RDX);
    emit_immediate(gen, X64_SUB_IMMEDIATE, 8, x64_register(RAX), 1);
    emit(gen, X64_MOV, 4, RCX, MEMBER(table, LuaTable, limit));
    emit_registers(gen, X64_CMP, 8, RAX, RCX);
    codegen_retry(gen, IF_NOT_BELOW, TIER_HELPER);
    emit_immediate(gen, X64_SHL, 8, x64_register(RAX), 4);
    emit(gen, X64_ADD, 8, RAX, MEMBER(table, LuaTable, array));
    X64Operand result = codegen_slot(call->function);
    emit(gen, X64_MOV, 8, RCX, x64_at(RAX, 0));
    emit(gen, X64_MOV_TO, 8, RCX, result);
    emit(gen, X64_MOVZX_BYTE, 4, RCX, codegen_tag(x64_at(RAX, 0)));
    emit(gen, X64_MOV_TO, 1, RCX, codegen_tag(result));
    emit_immediate(gen, X64_MOV_IMMEDIATE, 1, codegen_tag(x64_at(RAX, 0)), TAG_EMPTY);
    locals_forget(gen, call->function);
    gen->is_exact = false;
    lower_call_results(gen, call, 1);
    return true;
}

static bool has_helper(Intrinsic intrinsic)
{
    return intrinsic == INTRINSIC_INSERT || intrinsic == INTRINSIC_ENTITY_ADD ||
           intrinsic == INTRINSIC_ENTITY_REMOVE;
}

bool intrinsic_call(Codegen *gen, const Call *call, Intrinsic intrinsic)
{
    if (call->argument_count > MOST_ARGUMENTS ||
        (call->argument_count == 0 && intrinsic != INTRINSIC_RANDOM) ||
        (gen->attempt.tier != TIER_INLINE && !has_helper(intrinsic))) {
        return false;
    }
    for (int i = 0; i < call->argument_count; i++) {
        if (!locals_know(gen, call->function + 1 + (uint32_t)i)) {
            return true;
        }
    }
    if (intrinsic >= INTRINSIC_ENTITY_ADD) {
        return entity_call(gen, call, intrinsic);
    }
    if (intrinsic >= INTRINSIC_ABS) {
        return intrinsic_call_math(gen, call, intrinsic);
    }
    bool is_table = intrinsic_argument(gen, call, 0).local.tag == TAG_TABLE;
    switch (intrinsic) {
    case INTRINSIC_ASSERT:
        return call_assert(gen, call);
    case INTRINSIC_IPAIRS:
        return call_ipairs(gen, call);
    case INTRINSIC_TYPE:
        return call_type(gen, call);
    case INTRINSIC_SETMETATABLE:
        return is_table && call_setmetatable(gen, call);
    case INTRINSIC_INSERT:
        return is_table && call_insert(gen, call);
    case INTRINSIC_REMOVE:
        return is_table && call_remove(gen, call);
    default:
        return false;
    }
}
