#include "script/compiler/native/x64/metamethods.h"

#include "script/compiler/native/x64/lower.h"
#include "script/compiler/native/x64/tables.h"

static void guard_lacks(Codegen *gen, Gpr table, uint8_t flag, bool looks_again)
{
    emit(gen, X64_MOV, 8, RCX, MEMBER(table, LuaTable, metatable));
    emit_registers(gen, X64_TEST, 8, RCX, RCX);
    X64Jump has_none = x64_jump_ahead(gen->assembler, IF_ZERO);
    emit_immediate(gen, X64_TEST_IMMEDIATE, 1, MEMBER(RCX, LuaTable, flags), flag);
    if (looks_again) {
        codegen_guess_again(gen, IF_ZERO);
    } else {
        codegen_retry(gen, IF_ZERO, TIER_SLOW);
    }
    x64_land(gen->assembler, has_none);
}

void metamethod_guard_lacks(Codegen *gen, Gpr table, uint8_t flag)
{
    guard_lacks(gen, table, flag, false);
}

void metamethod_guess_lacks(Codegen *gen, Gpr table, uint8_t flag)
{
    guard_lacks(gen, table, flag, gen->attempt.guesses == 0);
}

static const LuaValue *expected_handler(const Codegen *gen, Term term, Metamethod metamethod)
{
    if (term.expected.tag != TAG_TABLE || !term.expected.table->metatable) {
        return NULL;
    }
    const LuaValue *handler = layout_field(term.expected.table->metatable,
                                           gen->native->built_ins.metamethods[metamethod]);
    return handler && handler->tag == TAG_LUA_CLOSURE ? handler : NULL;
}

bool metamethod_is_expected(const Codegen *gen, Term term, Metamethod metamethod)
{
    return expected_handler(gen, term, metamethod) != NULL;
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

/* `call` has the count of arguments, and what becomes of the result. */
static void call_handler(Codegen *gen, uint32_t table, Metamethod metamethod, const Term *arguments,
                         Call call)
{
    if (!locals_see(gen, table)) {
        return;
    }
    const LuaValue *handler = expected_handler(gen, locals_term(gen, table), metamethod);
    if (!handler || gen->in.opcode == BC_TFORCALL) {
        codegen_give_up(gen);
        return;
    }
    const LuaString *name = gen->native->built_ins.metamethods[metamethod];
    X64Operand cell = table_find_field(gen, metamethod_load_metatable(gen, table), name);
    emit_immediate(gen, X64_CMP_IMMEDIATE, 1, codegen_tag(cell), TAG_LUA_CLOSURE);
    codegen_guess_again(gen, IF_NOT_EQUAL);
    call.function = codegen_temporary(gen, TEMPORARY_CALL);
    call.wanted = call.is_comparison || call.destination != NO_DESTINATION;
    call.pc = gen->pc;
    call.resume_pc = liveness_next(&gen->in, gen->pc);
    call.is_metamethod = true;
    locals_define_from(gen, call.function, cell, handler);
    for (int i = 0; i < call.argument_count; i++) {
        locals_move(gen, call.function + 1 + (uint32_t)i, locals_refresh(gen, arguments[i]));
    }
    lower_call_of(gen, &call);
}

void metamethod_call(Codegen *gen, uint32_t table, Metamethod metamethod, const Term *arguments,
                     int count, int destination)
{
    call_handler(gen, table, metamethod, arguments,
                 (Call){.argument_count = count, .destination = destination});
}

void metamethod_compare(Codegen *gen, uint32_t table, Metamethod metamethod, Term a, Term b)
{
    call_handler(gen, table, metamethod, (Term[]){a, b},
                 (Call){.argument_count = 2, .is_comparison = true, .destination = NO_DESTINATION});
}
