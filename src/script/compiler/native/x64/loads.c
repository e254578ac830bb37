/* Bringing a value from Lua's heap into a slot, with a guard on its tag. When the guard fails, the
 * next guess starts from the same address, so the search for it isn't repeated. */
#include "script/compiler/native/x64/lower.h"

enum {
    MOST_LOAD_GUESSES = 4
};

static void guess_again(Codegen *gen, Condition condition, Load load, bool counts)
{
    Attempt attempt = gen->attempt;
    attempt.guesses += counts;
    codegen_exit(gen, condition,
                 (Exit){.kind = EXIT_LOAD, .pc = gen->pc, .attempt = attempt, .load = load});
}

static void load_nil(Codegen *gen, Load load, X64Operand tag)
{
    emit_immediate(gen, X64_TEST_IMMEDIATE, 1, tag, TAG_TYPE_MASK);
    guess_again(gen, IF_NOT_ZERO, load, true);
    if (load.table != NO_DESTINATION) {
        Gpr table = locals_read(gen, locals_term(gen, (uint32_t)load.table), RDX);
        emit_immediate(gen, X64_CMP_IMMEDIATE, 8, MEMBER(table, LuaTable, metatable), 0);
        codegen_guess_again(gen, IF_NOT_EQUAL);
    }
    locals_define_tag(gen, load.destination, TAG_NIL);
}

static void load_any(Codegen *gen, Load load, X64Operand value)
{
    emit(gen, X64_MOVZX_BYTE, 4, RCX, codegen_tag(value));
    emit_immediate(gen, X64_TEST_IMMEDIATE, 1, x64_register(RCX), TAG_TYPE_MASK);
    guess_again(gen, IF_ZERO, load, true);
    emit(gen, X64_MOV, 8, RAX, value);
    emit(gen, X64_MOV_TO, 8, RAX, codegen_slot(load.destination));
    emit(gen, X64_MOV_TO, 1, RCX, codegen_tag(codegen_slot(load.destination)));
    locals_forget(gen, load.destination);
}

void lower_load(Codegen *gen, Load load, const LuaValue *expected)
{
    X64Operand value = x64_at(RAX, load.offset);
    if (!expected) {
        guess_again(gen, ALWAYS, load, false);
        return;
    }
    if (layout_is_nil(expected)) {
        load_nil(gen, load, codegen_tag(value));
    } else if (gen->attempt.guesses >= MOST_LOAD_GUESSES) {
        load_any(gen, load, value);
        layout_copy(&gen->expected[load.destination], expected);
    } else {
        emit_immediate(gen, X64_CMP_IMMEDIATE, 1, codegen_tag(value), expected->tag);
        guess_again(gen, IF_NOT_EQUAL, load, true);
        locals_define_from(gen, load.destination, value, expected);
    }
    lower_loaded(gen, load.destination);
}

void lower_loaded(Codegen *gen, uint32_t destination)
{
    /* `ipairs` has put the index in the slot before, and ends at a nil. */
    Term value = locals_term(gen, destination);
    if (gen->in.opcode == BC_TFORCALL && !(value.local.flags & LOCAL_KNOWN)) {
        emit_immediate(gen, X64_CMP_IMMEDIATE, 1, codegen_tag(codegen_slot(destination)), TAG_NIL);
        codegen_retry(gen, IF_EQUAL, TIER_SLOW);
    } else if (gen->in.opcode == BC_TFORCALL && value.local.tag == TAG_NIL) {
        locals_define_tag(gen, destination - 1, TAG_NIL);
    }
    control_next(gen);
}
