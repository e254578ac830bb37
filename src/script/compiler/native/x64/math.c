/* The intrinsics of the math library. */
#include "script/compiler/native/numbers.h"
#include "script/compiler/native/x64/arithmetic.h"
#include "script/compiler/native/x64/handles.h"
#include "script/compiler/native/x64/intrinsics.h"
#include "script/compiler/native/x64/lower.h"

#include <math.h>
#include <string.h>

static void expect_float(Codegen *gen, uint32_t slot, Term argument, double (*function)(double))
{
    if (argument.expected.tag == argument.local.tag) {
        gen->expected[slot] =
            (LuaValue){.real = function(numbers_as_float(&argument.expected)), .tag = TAG_FLOAT};
    }
}

static void absolute(Codegen *gen, uint32_t result, Term x)
{
    if (x.local.tag == TAG_INTEGER) {
        Gpr value = locals_read(gen, x, RCX);
        emit_move(gen, RAX, value);
        x64_emit_unary(gen->assembler, X64_NEG, 8, x64_register(RAX));
        emit_registers(gen, X64_CMOVL, 8, RAX, value);
        emit_move(gen, locals_define(gen, result, TAG_INTEGER), RAX);
        if (x.expected.tag == TAG_INTEGER) {
            gen->expected[result] = x.expected;
            gen->expected[result].bits =
                x.expected.integer < 0 ? 0 - x.expected.bits : x.expected.bits;
        }
        return;
    }
    emit(gen, X64_MOVSD, 4, XMM1, codegen_float(gen, -0.0));
    locals_load_float(gen, XMM0, x);
    emit_registers(gen, X64_ANDPS, 4, XMM1, XMM0);
    emit_registers(gen, X64_XORPS, 4, XMM0, XMM1);
    emit_registers(gen, X64_MOVAPS, 4, locals_define_float(gen, result), XMM0);
    expect_float(gen, result, x, fabs);
}

static void round_to_integer(Codegen *gen, uint32_t result, Term x, bool is_down)
{
    if (x.local.tag == TAG_INTEGER) {
        locals_move(gen, result, x);
        return;
    }
    locals_load_float(gen, XMM0, x);
    arithmetic_round(gen, XMM0, x64_register(XMM0), is_down ? ROUND_DOWN : ROUND_UP);
    emit_registers(gen, X64_CVTTSD2SI, 8, RAX, XMM0);
    /* What doesn't fit converts to the least integer, the only one that this overflows. */
    emit_immediate(gen, X64_CMP_IMMEDIATE, 8, x64_register(RAX), 1);
    codegen_retry(gen, IF_OVERFLOW, TIER_SLOW);
    emit_move(gen, locals_define(gen, result, TAG_INTEGER), RAX);
    expect_float(gen, result, x, is_down ? floor : ceil);
    LuaValue *expected = &gen->expected[result];
    expected->tag = numbers_as_integer(expected, &expected->integer) ? TAG_INTEGER : NO_GUESS;
}

static void square_root(Codegen *gen, uint32_t result, Term x)
{
    unsigned target = locals_define_float(gen, result);
    locals_load_float(gen, target, x);
    emit_registers(gen, X64_SQRTSD, 4, target, target);
    expect_float(gen, result, x, sqrt);
}

/* Whether the later of two arguments replaces the earlier, or if the block had to end, unknown. */
static Outcome guard_later_wins(Codegen *gen, Term earlier, Term later, bool is_max)
{
    Term low = is_max ? earlier : later;
    Term high = is_max ? later : earlier;
    Outcome expected = arithmetic_expected_order(low, high, false);
    if (expected == OUTCOME_UNKNOWN) {
        codegen_defer(gen);
        return expected;
    }
    Condition wins = arithmetic_compare(gen, low, high, false);
    codegen_guess_again(gen, expected == OUTCOME_TRUE ? x64_opposite(wins) : wins);
    return expected;
}

static void choose_without_branch(Codegen *gen, uint32_t result, Term a, Term b, bool is_max)
{
    Outcome later_wins = arithmetic_expected_order(is_max ? a : b, is_max ? b : a, false);
    if (a.local.tag == TAG_INTEGER) {
        locals_load(gen, RAX, a);
        Gpr later = locals_read(gen, b, RCX);
        emit_registers(gen, X64_CMP, 8, later, RAX);
        emit_registers(gen, is_max ? X64_CMOVG : X64_CMOVL, 8, RAX, later);
        emit_move(gen, locals_define(gen, result, TAG_INTEGER), RAX);
    } else {
        /* Like Lua, these keep the second operand on a tie or a NaN. */
        locals_load_float(gen, XMM0, b);
        emit(gen, is_max ? X64_MAXSD : X64_MINSD, 4, XMM0, locals_float_operand(gen, a, XMM1));
        emit_registers(gen, X64_MOVAPS, 4, locals_define_float(gen, result), XMM0);
    }
    if (later_wins != OUTCOME_UNKNOWN) {
        gen->expected[result] = later_wins == OUTCOME_TRUE ? b.expected : a.expected;
    }
}

/* The winner keeps its type, so between an integer and a float the choice is a guard. */
static void extreme(Codegen *gen, const Call *call, bool is_max)
{
    Term winner = intrinsic_argument(gen, call, 0);
    if (call->argument_count == 2 &&
        winner.local.tag == intrinsic_argument(gen, call, 1).local.tag) {
        choose_without_branch(gen, call->function, winner, intrinsic_argument(gen, call, 1),
                              is_max);
        return;
    }
    for (int i = 1; i < call->argument_count; i++) {
        Term later = intrinsic_argument(gen, call, i);
        Outcome later_wins = guard_later_wins(gen, winner, later, is_max);
        if (later_wins == OUTCOME_UNKNOWN) {
            return;
        }
        winner = later_wins == OUTCOME_TRUE ? later : winner;
    }
    locals_move(gen, call->function, winner);
}

static bool draw_random(Codegen *gen, const Call *call)
{
    Vm *vm = gen->native->vm;
    for (int i = 0; i < call->argument_count; i++) {
        if (i == 2 || intrinsic_argument(gen, call, i).local.tag != TAG_INTEGER) {
            return false;
        }
    }
    Random *random =
        handle_guard_access(gen) == ACCESS_DRAWS ? &vm->draw_random : &vm->instance->ecs.random;
    gen->is_exact = false;
    if (call->argument_count == 0) {
        c_call_helper(gen, C_FUNCTION(random_unit), random);
        emit_registers(gen, X64_MOVAPS, 4, locals_define_float(gen, call->function), XMM0);
        gen->expected[call->function] = (LuaValue){.real = 0.5, .tag = TAG_FLOAT};
        return true;
    }
    Term least =
        call->argument_count == 2 ? intrinsic_argument(gen, call, 0) : locals_integer(gen, 1);
    locals_load(gen, RAX, intrinsic_argument(gen, call, call->argument_count - 1));
    arithmetic_apply(gen, X64_SUB, RAX, least);
    codegen_retry(gen, IF_LESS, TIER_SLOW);
    c_call_helper(gen, C_FUNCTION(random_up_to), random);
    arithmetic_apply(gen, X64_ADD, RAX, least);
    emit_move(gen, locals_define(gen, call->function, TAG_INTEGER), RAX);
    gen->expected[call->function] = least.expected;
    return true;
}

static bool call_library(Codegen *gen, const Call *call, Intrinsic intrinsic)
{
    static double (*const functions[])(double) = {
        [INTRINSIC_SIN] = sin,   [INTRINSIC_COS] = cos,   [INTRINSIC_TAN] = tan,
        [INTRINSIC_ASIN] = asin, [INTRINSIC_ACOS] = acos, [INTRINSIC_ATAN] = atan,
        [INTRINSIC_EXP] = exp,   [INTRINSIC_LOG] = log};
    Term x = intrinsic_argument(gen, call, 0);
    if (intrinsic == INTRINSIC_LOG && call->argument_count > 1) {
        return false;
    }
    locals_load_float(gen, XMM0, x);
    uintptr_t function = C_FUNCTION(functions[intrinsic]);
    if (intrinsic == INTRINSIC_ATAN) {
        locals_load_float(gen, XMM1,
                          call->argument_count > 1 ? intrinsic_argument(gen, call, 1)
                                                   : locals_integer(gen, 1));
        function = C_FUNCTION(atan2);
        gen->is_exact = false;
    }
    context_truncate(&gen->context, call->function);
    c_call_helper(gen, function, NULL);
    emit_registers(gen, X64_MOVAPS, 4, locals_define_float(gen, call->function), XMM0);
    expect_float(gen, call->function, x, functions[intrinsic]);
    return true;
}

bool intrinsic_call_math(Codegen *gen, const Call *call, Intrinsic intrinsic)
{
    for (int i = 0; i < call->argument_count; i++) {
        if (!numbers_is_number(intrinsic_argument(gen, call, i).local.tag)) {
            return false;
        }
    }
    if (intrinsic == INTRINSIC_RANDOM) {
        if (!draw_random(gen, call)) {
            return false;
        }
    } else if (intrinsic == INTRINSIC_ABS) {
        absolute(gen, call->function, intrinsic_argument(gen, call, 0));
    } else if (intrinsic == INTRINSIC_FLOOR || intrinsic == INTRINSIC_CEIL) {
        round_to_integer(gen, call->function, intrinsic_argument(gen, call, 0),
                         intrinsic == INTRINSIC_FLOOR);
    } else if (intrinsic == INTRINSIC_MAX || intrinsic == INTRINSIC_MIN) {
        extreme(gen, call, intrinsic == INTRINSIC_MAX);
    } else if (intrinsic == INTRINSIC_SQRT) {
        square_root(gen, call->function, intrinsic_argument(gen, call, 0));
    } else if (!call_library(gen, call, intrinsic)) {
        return false;
    }
    if (gen->is_open) {
        lower_call_results(gen, call, 1);
    }
    return true;
}
