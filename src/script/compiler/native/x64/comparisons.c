/* Comparisons, and tests of truth. Each is followed by a jump, which it takes or skips. */
#include "base/bytes.h"
#include "script/compiler/native/numbers.h"
#include "script/compiler/native/x64/arithmetic.h"
#include "script/compiler/native/x64/lower.h"
#include "script/compiler/native/x64/metamethods.h"

#include <string.h>

static uint32_t target_if(const Codegen *gen, bool outcome)
{
    return gen->pc + (outcome == gen->in.k ? 1 : 2);
}

static void decide(Codegen *gen, bool outcome)
{
    control_go_to(gen, target_if(gen, outcome));
}

void lower_outcome(Codegen *gen, Condition condition, Outcome expected)
{
    control_branch(gen, condition, target_if(gen, true), target_if(gen, false), expected);
}

static Outcome expected_same_bits(Term a, Term b)
{
    if (a.expected.tag == NO_GUESS || b.expected.tag == NO_GUESS) {
        return OUTCOME_UNKNOWN;
    }
    return a.expected.tag == b.expected.tag && a.expected.bits == b.expected.bits;
}

static void compare_bits(Codegen *gen, Term a, Term b)
{
    if (locals_is_constant(a) && locals_is_constant(b)) {
        decide(gen, a.local.bits == b.local.bits);
        return;
    }
    arithmetic_apply(gen, X64_CMP, locals_read(gen, a, RAX), b);
    lower_outcome(gen, IF_EQUAL, expected_same_bits(a, b));
}

static void compare_floats_for_equality(Codegen *gen, Term a, Term b)
{
    Outcome expected = arithmetic_expected_order(a, b, true);
    if (expected == OUTCOME_TRUE) {
        expected = arithmetic_expected_order(b, a, true);
    }
    arithmetic_compare(gen, a, b, true);
    control_exit_to(gen, IF_UNORDERED, target_if(gen, false));
    lower_outcome(gen, IF_EQUAL, expected);
}

/* Only a value with the constant's own tag can equal it, so the other needs no guess. */
static void compare_with_singular(Codegen *gen, Term a, Term constant)
{
    emit_immediate(gen, X64_CMP_IMMEDIATE, 1, codegen_tag(codegen_slot(a.slot)),
                   constant.local.tag);
    if (context_has_value(constant.local.tag)) {
        control_exit_to(gen, IF_NOT_EQUAL, target_if(gen, false));
        compare_bits(gen, a, constant);
    } else if (a.expected.tag == NO_GUESS) {
        lower_outcome(gen, IF_EQUAL, OUTCOME_UNKNOWN);
    } else {
        lower_outcome(gen, IF_EQUAL, a.expected.tag == constant.local.tag);
    }
}

static void compare_tables_for_equality(Codegen *gen, Term a, Term b)
{
    if (metamethod_is_expected(gen, a, METAMETHOD_EQ)) {
        arithmetic_apply(gen, X64_CMP, locals_read(gen, a, RAX), b);
        control_exit_to(gen, IF_EQUAL, target_if(gen, true));
        metamethod_compare(gen, a.slot, METAMETHOD_EQ, a, b);
        return;
    }
    metamethod_guess_lacks(gen, locals_read(gen, a, RAX), TABLE_LACKS_EQ);
    metamethod_guard_lacks(gen, locals_read(gen, b, RAX), TABLE_LACKS_EQ);
    compare_bits(gen, a, b);
}

static bool long_strings_are_equal(const LuaString *a, const LuaString *b)
{
    return a->long_length == b->long_length && memcmp(a->bytes, b->bytes, a->long_length) == 0;
}

static void compare_for_equality(Codegen *gen, Term a, Term b)
{
    bool is_singular =
        b.slot == NOT_FOUND && (b.local.tag == TAG_SHORT_STRING || !context_has_value(b.local.tag));
    if (is_singular && !(a.local.flags & LOCAL_KNOWN)) {
        compare_with_singular(gen, a, b);
        return;
    }
    if (!locals_know_term(gen, &a) || !locals_know_term(gen, &b)) {
        return;
    }
    uint8_t tag = a.local.tag;
    if (numbers_is_number(tag) && numbers_is_number(b.local.tag) &&
        (tag == TAG_FLOAT || b.local.tag == TAG_FLOAT)) {
        compare_floats_for_equality(gen, a, b);
    } else if (tag != b.local.tag || !context_has_value(tag)) {
        decide(gen, tag == b.local.tag);
    } else if (tag == TAG_LONG_STRING) {
        locals_load(gen, RAX, a);
        locals_load(gen, RDX, b);
        c_call_helper(gen, C_FUNCTION(long_strings_are_equal), NULL);
        emit_registers(gen, X64_TEST, 1, RAX, RAX);
        lower_outcome(gen, IF_NOT_ZERO, OUTCOME_UNKNOWN);
    } else if (tag == TAG_USERDATA) {
        lower_slowly(gen);
    } else if (tag == TAG_TABLE) {
        compare_tables_for_equality(gen, a, b);
    } else {
        compare_bits(gen, a, b);
    }
}

/* Lua's own order, since scripts run in the "C" locale. */
static int order_of_strings(const LuaString *a, const LuaString *b)
{
    return bytes_compare(a->bytes, a->short_length, b->bytes, b->short_length);
}

static void compare_strings(Codegen *gen, Term a, Term b, bool or_equal)
{
    locals_load(gen, RAX, a);
    locals_load(gen, RDX, b);
    c_call_helper(gen, C_FUNCTION(order_of_strings), NULL);
    emit_registers(gen, X64_TEST, 4, RAX, RAX);
    lower_outcome(gen, or_equal ? IF_NOT_GREATER : IF_LESS, OUTCOME_UNKNOWN);
}

static void compare_for_order(Codegen *gen, Term a, Term b, bool or_equal)
{
    if (!locals_know_term(gen, &a) || !locals_know_term(gen, &b)) {
        return;
    }
    if (a.local.tag == TAG_SHORT_STRING && b.local.tag == TAG_SHORT_STRING) {
        compare_strings(gen, a, b, or_equal);
        return;
    }
    Term owner = numbers_is_number(a.local.tag) ? b : a;
    if (owner.local.tag == TAG_TABLE) {
        metamethod_compare(gen, owner.slot, or_equal ? METAMETHOD_LE : METAMETHOD_LT, a, b);
        return;
    }
    if (!numbers_is_number(a.local.tag) || !numbers_is_number(b.local.tag)) {
        codegen_give_up(gen);
        return;
    }
    lower_outcome(gen, arithmetic_compare(gen, a, b, or_equal),
                  arithmetic_expected_order(a, b, or_equal));
}

void lower_comparison(Codegen *gen)
{
    Opcode opcode = gen->in.opcode;
    Term a = locals_term(gen, codegen_register(gen, gen->in.a));
    Term b;
    if (opcode <= BC_LE) {
        b = locals_term(gen, codegen_register(gen, gen->in.b));
    } else {
        LuaValue constant = numbers_compared_constant(codegen_proto(gen), &gen->in);
        b = locals_constant(gen, &constant);
    }
    if (opcode == BC_EQ || opcode == BC_EQK || opcode == BC_EQI) {
        compare_for_equality(gen, a, b);
    } else if (opcode == BC_GTI || opcode == BC_GEI) {
        compare_for_order(gen, b, a, opcode == BC_GEI);
    } else {
        compare_for_order(gen, a, b, opcode == BC_LE || opcode == BC_LEI);
    }
}

static bool is_true(uint8_t tag)
{
    return tag > TAG_FALSE;
}

void lower_truth(Codegen *gen, uint32_t slot)
{
    Term term = locals_term(gen, slot);
    if (term.local.flags & LOCAL_KNOWN) {
        decide(gen, is_true(term.local.tag));
        return;
    }
    emit_immediate(gen, X64_CMP_IMMEDIATE, 1, codegen_tag(codegen_slot(term.slot)), TAG_FALSE);
    lower_outcome(gen, IF_ABOVE,
                  term.expected.tag == NO_GUESS ? OUTCOME_UNKNOWN : is_true(term.expected.tag));
}

void lower_test(Codegen *gen)
{
    lower_truth(gen, codegen_register(gen, gen->in.a));
}

void lower_test_and_set(Codegen *gen)
{
    Term term = locals_term(gen, codegen_register(gen, gen->in.b));
    if (!locals_know_term(gen, &term)) {
        return;
    }
    if (is_true(term.local.tag) == gen->in.k) {
        locals_move(gen, codegen_register(gen, gen->in.a), term);
    }
    decide(gen, is_true(term.local.tag));
}

void lower_not(Codegen *gen)
{
    Term term = locals_term(gen, codegen_register(gen, gen->in.b));
    if (locals_know_term(gen, &term)) {
        locals_define_tag(gen, codegen_register(gen, gen->in.a),
                          is_true(term.local.tag) ? TAG_FALSE : TAG_TRUE);
        control_next(gen);
    }
}
