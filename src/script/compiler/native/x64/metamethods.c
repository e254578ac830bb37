#include "script/compiler/native/x64/metamethods.h"

#include "script/compiler/native/x64/lower.h"
#include "script/compiler/native/x64/tables.h"

void metamethod_guard_lacks(Codegen *gen, Gpr table, uint8_t flag)
{
    emit(gen, X64_MOV, 8, RCX, MEMBER(table, LuaTable, metatable));
    emit_registers(gen, X64_TEST, 8, RCX, RCX);
    X64Jump has_none = x64_jump_ahead(gen->assembler, IF_ZERO);
    emit_immediate(gen, X64_TEST_IMMEDIATE, 1, MEMBER(RCX, LuaTable, flags), flag);
    codegen_retry(gen, IF_ZERO, TIER_SLOW);
    x64_land(gen->assembler, has_none);
}

uint32_t metamethod_load_metatable(Codegen *gen, uint32_t table)
{
    uint32_t slot = codegen_temporary(gen, TEMPORARY_METATABLE);
    LuaTable *expected = gen->expected[table].table->metatable;
    ASSERT(expected);
    emit(gen, X64_MOV, 8, RAX, MEMBER(locals_cache(gen, table, RAX), LuaTable, metatable));
    emit_registers(gen, X64_TEST, 8, RAX, RAX);
    codegen_guess_again(gen, IF_ZERO);
    locals_define_from(gen, slot, x64_register(RAX),
                       &(LuaValue){.table = expected, .tag = TAG_TABLE});
    return slot;
}

void metamethod_call(Codegen *gen, uint32_t table, Metamethod metamethod, const Term *arguments,
                     int count, int destination)
{
    if (!locals_see(gen, table)) {
        return;
    }
    const LuaString *name = gen->native->built_ins.metamethods[metamethod];
    const LuaTable *metatable = gen->expected[table].table->metatable;
    const LuaValue *handler = metatable ? layout_field(metatable, name) : NULL;
    if (!handler || handler->tag != TAG_LUA_CLOSURE || gen->in.opcode == BC_TFORCALL) {
        codegen_give_up(gen);
        return;
    }
    X64Operand cell = table_find_field(gen, metamethod_load_metatable(gen, table), name);
    emit_immediate(gen, X64_CMP_IMMEDIATE, 1, codegen_tag(cell), TAG_LUA_CLOSURE);
    codegen_guess_again(gen, IF_NOT_EQUAL);
    Call call = {.function = codegen_temporary(gen, TEMPORARY_CALL),
                 .argument_count = count,
                 .wanted = destination != NO_DESTINATION,
                 .pc = gen->pc,
                 .resume_pc = liveness_next(&gen->in, gen->pc),
                 .is_metamethod = true,
                 .destination = destination};
    locals_define_from(gen, call.function, cell, handler);
    for (int i = 0; i < count; i++) {
        locals_move(gen, call.function + 1 + (uint32_t)i, locals_refresh(gen, arguments[i]));
    }
    lower_call_of(gen, &call);
}
