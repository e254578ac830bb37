/* The `..` operator. */
#include "script/compiler/native/concat.h"
#include "script/compiler/native/numbers.h"
#include "script/compiler/native/x64/lower.h"
#include "script/compiler/native/x64/metamethods.h"
#include "script/compiler/native/x64/tables.h"

/* A script can give strings a __concat, which would then come first. */
static void guard_strings_lack_concat(Codegen *gen)
{
    const BuiltIns *built_ins = &gen->native->built_ins;
    uint32_t metatable = codegen_temporary(gen, TEMPORARY_METATABLE);
    locals_define_constant(
        gen, metatable,
        &(LuaValue){.table = (LuaTable *)built_ins->string_metatable, .tag = TAG_TABLE});
    X64Operand cell = table_find_field(gen, metatable, built_ins->metamethods[METAMETHOD_CONCAT]);
    emit_immediate(gen, X64_TEST_IMMEDIATE, 1, codegen_tag(cell), TAG_TYPE_MASK);
    codegen_retry(gen, IF_NOT_ZERO, TIER_SLOW);
}

static void join_by_metamethod(Codegen *gen, uint32_t first)
{
    Term terms[] = {locals_term(gen, first), locals_term(gen, first + 1)};
    if (!locals_know_term(gen, &terms[0]) || !locals_know_term(gen, &terms[1])) {
        return;
    }
    bool starts_with_string = (terms[0].local.tag & TAG_TYPE_MASK) == LUA_TSTRING;
    Term owner = terms[starts_with_string || numbers_is_number(terms[0].local.tag)];
    if (owner.local.tag != TAG_TABLE) {
        codegen_give_up(gen);
        return;
    }
    if (starts_with_string) {
        guard_strings_lack_concat(gen);
    }
    metamethod_call(gen, owner.slot, METAMETHOD_CONCAT, terms, 2, (int)first);
}

static void join_in_place(Codegen *gen, uint32_t first, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        locals_evict(gen, first + i);
    }
    emit(gen, X64_LEA, 8, RAX, codegen_slot(first));
    x64_move_constant(gen->assembler, RDX, count);
    c_call_helper(gen, C_FUNCTION(concat_in_place), gen->native->thread);
    emit_registers(gen, X64_TEST, 1, RAX, RAX);
    codegen_guess_again(gen, IF_ZERO);
    locals_forget(gen, first);
    control_next(gen);
}

void lower_concat(Codegen *gen)
{
    uint32_t first = codegen_register(gen, gen->in.a);
    uint32_t count = gen->in.b;
    if (count == 2 &&
        (metamethod_is_expected(gen, locals_term(gen, first), METAMETHOD_CONCAT) ||
         metamethod_is_expected(gen, locals_term(gen, first + 1), METAMETHOD_CONCAT))) {
        join_by_metamethod(gen, first);
    } else if (gen->attempt.guesses > 0 || gen->native->is_profiling) {
        /* The slow path joins text in the same way, and is timed. */
        lower_slowly(gen);
    } else {
        join_in_place(gen, first, count);
    }
}
