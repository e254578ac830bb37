#include "script/compiler/native/x64/arithmetic.h"

#include "script/compiler/native/numbers.h"
#include "script/compiler/native/x64/lower.h"
#include "script/compiler/native/x64/metamethods.h"

#include <math.h>

#define LARGEST_EXACT_INTEGER ((int64_t)1 << 53)

static bool is_small_constant(Term term)
{
    return locals_is_constant(term) && term.expected.integer == (int32_t)term.expected.integer;
}

static bool is_in_gpr(Term term, Gpr gpr)
{
    return (term.local.flags & LOCAL_IN_REGISTER) && locals_gpr(term.slot) == gpr;
}

void arithmetic_apply(Codegen *gen, X64Op op, Gpr to, Term term)
{
    ASSERT(op >= X64_ADD && op <= X64_CMP);
    if (is_small_constant(term)) {
        emit_immediate(gen, (X64Op)(op - X64_ADD + X64_ADD_IMMEDIATE), 8, x64_register(to),
                       (int32_t)term.expected.integer);
    } else {
        emit(gen, op, 8, to, locals_operand(gen, term));
    }
}

void arithmetic_load_whole(Codegen *gen, Gpr to, Term number)
{
    if (number.local.tag == TAG_INTEGER) {
        locals_load(gen, to, number);
        return;
    }
    locals_load_float(gen, XMM0, number);
    emit_registers(gen, X64_CVTTSD2SI, 8, to, XMM0);
    emit_registers(gen, X64_XORPS, 4, XMM1, XMM1);
    emit_registers(gen, X64_CVTSI2SD, 8, XMM1, to);
    emit_registers(gen, X64_UCOMISD, 4, XMM0, XMM1);
    codegen_retry(gen, IF_NOT_EQUAL, TIER_SLOW);
    codegen_retry(gen, IF_UNORDERED, TIER_SLOW);
}

void arithmetic_round(Codegen *gen, unsigned to, X64Operand from, uint8_t mode)
{
    emit(gen, X64_ROUNDSD, 4, to, from);
    x64_emit_byte(gen->assembler, mode);
}

static void define_integer(Codegen *gen, uint32_t destination, Gpr from)
{
    emit_move(gen, locals_define(gen, destination, TAG_INTEGER), from);
}

static void integer_binary(Codegen *gen, X64Op op, uint32_t destination, Term a, Term b)
{
    Gpr target = locals_define(gen, destination, TAG_INTEGER);
    Gpr work = is_in_gpr(b, target) ? RAX : target;
    locals_load(gen, work, a);
    if (op == X64_IMUL) {
        emit(gen, op, 8, work, locals_operand(gen, b));
    } else {
        arithmetic_apply(gen, op, work, b);
    }
    emit_move(gen, target, work);
}

static void divide_by_power_of_two(Codegen *gen, bool is_modulo, uint32_t destination, Term a,
                                   int64_t divisor)
{
    if (is_modulo) {
        integer_binary(gen, X64_AND, destination, a, locals_integer(gen, divisor - 1));
        return;
    }
    Gpr target = locals_define(gen, destination, TAG_INTEGER);
    locals_load(gen, target, a);
    emit_immediate(gen, X64_SAR, 8, x64_register(target), (int32_t)ctz64((uint64_t)divisor));
}

/* Only for a positive divisor, so the remainder's sign says whether the quotient was rounded up. */
static void integer_divide(Codegen *gen, bool is_modulo, uint32_t destination, Term a, Term b)
{
    int64_t divisor = b.expected.integer;
    if (locals_is_constant(b) && divisor > 0 && (divisor & (divisor - 1)) == 0) {
        divide_by_power_of_two(gen, is_modulo, destination, a, divisor);
        return;
    }
    locals_load(gen, RCX, b);
    if (!locals_is_constant(b) || divisor <= 0) {
        emit_registers(gen, X64_TEST, 8, RCX, RCX);
        codegen_retry(gen, IF_NOT_GREATER, TIER_SLOW);
    }
    locals_load(gen, RAX, a);
    x64_extend_sign(gen->assembler);
    x64_emit_unary(gen->assembler, X64_IDIV, 8, x64_register(RCX));
    if (is_modulo) {
        emit_move(gen, RAX, RDX);
    }
    emit_immediate(gen, X64_SAR, 8, x64_register(RDX), 63);
    if (is_modulo) {
        emit_registers(gen, X64_AND, 8, RDX, RCX);
    }
    emit_registers(gen, X64_ADD, 8, RAX, RDX);
    define_integer(gen, destination, RAX);
}

static void shift(Codegen *gen, bool is_left, uint32_t destination, Term a, Term b)
{
    arithmetic_load_whole(gen, RAX, a);
    int64_t count = b.expected.integer;
    if (locals_is_constant(b) && b.local.tag == TAG_INTEGER && count > -64 && count < 64) {
        emit_immediate(gen, is_left == (count >= 0) ? X64_SHL : X64_SHR, 8, x64_register(RAX),
                       (int32_t)(count >= 0 ? count : -count));
    } else {
        arithmetic_load_whole(gen, RCX, b);
        emit_immediate(gen, X64_CMP_IMMEDIATE, 8, x64_register(RCX), 63);
        codegen_retry(gen, IF_ABOVE, TIER_SLOW);
        x64_emit_unary(gen->assembler, is_left ? X64_SHL_BY_CL : X64_SHR_BY_CL, 8,
                       x64_register(RAX));
    }
    define_integer(gen, destination, RAX);
}

static void bitwise(Codegen *gen, X64Op op, uint32_t destination, Term a, Term b)
{
    if (a.local.tag == TAG_INTEGER && b.local.tag == TAG_INTEGER) {
        integer_binary(gen, op, destination, a, b);
        return;
    }
    arithmetic_load_whole(gen, RAX, a);
    arithmetic_load_whole(gen, RCX, b);
    emit_registers(gen, op, 8, RAX, RCX);
    define_integer(gen, destination, RAX);
}

static void compute_integer(Codegen *gen, int operation, uint32_t destination, Term a, Term b)
{
    static const X64Op ops[] = {
        [LUA_OPADD] = X64_ADD,  [LUA_OPSUB] = X64_SUB, [LUA_OPMUL] = X64_IMUL,
        [LUA_OPBAND] = X64_AND, [LUA_OPBOR] = X64_OR,  [LUA_OPBXOR] = X64_XOR};
    if (operation <= LUA_OPMUL) {
        integer_binary(gen, ops[operation], destination, a, b);
    } else if (operation <= LUA_OPIDIV) {
        integer_divide(gen, operation == LUA_OPMOD, destination, a, b);
    } else if (operation <= LUA_OPBXOR) {
        bitwise(gen, ops[operation], destination, a, b);
    } else if (operation <= LUA_OPSHR) {
        shift(gen, operation == LUA_OPSHL, destination, a, b);
    } else {
        arithmetic_load_whole(gen, RAX, a);
        x64_emit_unary(gen->assembler, operation == LUA_OPUNM ? X64_NEG : X64_NOT, 8,
                       x64_register(RAX));
        define_integer(gen, destination, RAX);
    }
}

static unsigned float_binary(Codegen *gen, X64Op op, uint32_t destination, Term a, Term b)
{
    unsigned target = locals_define_float(gen, destination);
    bool would_overwrite_b = b.local.tag == TAG_FLOAT && (b.local.flags & LOCAL_IN_REGISTER) &&
                             locals_xmm(b.slot) == target && a.slot != b.slot;
    unsigned work = would_overwrite_b ? XMM0 : target;
    locals_load_float(gen, work, a);
    emit(gen, op, 4, work, locals_float_operand(gen, b, XMM1));
    if (work != target) {
        emit_registers(gen, X64_MOVAPS, 4, target, work);
    }
    return target;
}

static double power(double base, double exponent)
{
    return exponent == 2 ? base * base : pow(base, exponent);
}

static void float_call(Codegen *gen, uintptr_t function, uint32_t destination, Term a, Term b)
{
    locals_load_float(gen, XMM0, a);
    locals_load_float(gen, XMM1, b);
    c_call_helper(gen, function, NULL);
    emit_registers(gen, X64_MOVAPS, 4, locals_define_float(gen, destination), XMM0);
}

static void compute_float(Codegen *gen, int operation, uint32_t destination, Term a, Term b)
{
    static const X64Op ops[] = {[LUA_OPADD] = X64_ADDSD,
                                [LUA_OPSUB] = X64_SUBSD,
                                [LUA_OPMUL] = X64_MULSD,
                                [LUA_OPDIV] = X64_DIVSD};
    if (operation == LUA_OPUNM) {
        emit(gen, X64_MOVSD, 4, XMM1, codegen_float(gen, -0.0));
        unsigned target = locals_define_float(gen, destination);
        locals_load_float(gen, target, a);
        emit_registers(gen, X64_XORPS, 4, target, XMM1);
    } else if (operation == LUA_OPIDIV) {
        unsigned target = float_binary(gen, X64_DIVSD, destination, a, b);
        arithmetic_round(gen, target, x64_register(target), ROUND_DOWN);
    } else if (operation == LUA_OPMOD) {
        float_call(gen, C_FUNCTION(numbers_float_modulo), destination, a, b);
    } else if (operation != LUA_OPPOW) {
        float_binary(gen, ops[operation], destination, a, b);
    } else if (locals_is_constant(b) && numbers_as_float(&b.expected) == 2) {
        float_binary(gen, X64_MULSD, destination, a, a);
    } else {
        float_call(gen, C_FUNCTION(power), destination, a, b);
    }
}

void arithmetic_compute(Codegen *gen, int operation, uint32_t destination, Term a, Term b)
{
    LuaValue result = {.tag = NO_GUESS};
    if (numbers_compute(operation, &a.expected, &b.expected, &result) && locals_is_constant(a) &&
        locals_is_constant(b)) {
        locals_define_constant(gen, destination, &result);
        return;
    }
    bool is_bitwise = operation >= LUA_OPBAND && operation != LUA_OPUNM;
    bool are_integers = a.local.tag == TAG_INTEGER && b.local.tag == TAG_INTEGER;
    if (is_bitwise || (are_integers && operation != LUA_OPPOW && operation != LUA_OPDIV)) {
        compute_integer(gen, operation, destination, a, b);
    } else {
        compute_float(gen, operation, destination, a, b);
    }
    gen->expected[destination] = result;
}

/* Lua compares an integer with a float exactly, which converting it does only for a small one. */
static void guard_exact(Codegen *gen, Term term)
{
    int64_t integer = term.expected.integer;
    if (term.local.tag != TAG_INTEGER ||
        (locals_is_constant(term) && integer >= -LARGEST_EXACT_INTEGER &&
         integer <= LARGEST_EXACT_INTEGER)) {
        return;
    }
    locals_load(gen, RAX, term);
    emit_immediate(gen, X64_SAR, 8, x64_register(RAX), 53);
    emit_immediate(gen, X64_ADD_IMMEDIATE, 8, x64_register(RAX), 1);
    emit_immediate(gen, X64_CMP_IMMEDIATE, 8, x64_register(RAX), 1);
    codegen_retry(gen, IF_ABOVE, TIER_SLOW);
}

Condition arithmetic_compare(Codegen *gen, Term a, Term b, bool or_equal)
{
    if (a.local.tag == TAG_INTEGER && b.local.tag == TAG_INTEGER) {
        if (locals_is_constant(a)) {
            arithmetic_apply(gen, X64_CMP, locals_read(gen, b, RAX), a);
            return or_equal ? IF_NOT_LESS : IF_GREATER;
        }
        arithmetic_apply(gen, X64_CMP, locals_read(gen, a, RAX), b);
        return or_equal ? IF_NOT_GREATER : IF_LESS;
    }
    guard_exact(gen, a);
    guard_exact(gen, b);
    /* This way round, NaN gives false. */
    X64Operand right = locals_float_operand(gen, b, XMM0);
    if (right.is_memory) {
        emit(gen, X64_MOVSD, 4, XMM0, right);
    }
    emit(gen, X64_UCOMISD, 4, right.is_memory ? XMM0 : right.base,
         locals_float_operand(gen, a, XMM1));
    return or_equal ? IF_NOT_BELOW : IF_ABOVE;
}

Outcome arithmetic_expected_order(Term a, Term b, bool or_equal)
{
    if (a.expected.tag != a.local.tag || b.expected.tag != b.local.tag) {
        return OUTCOME_UNKNOWN;
    }
    if (a.local.tag == TAG_INTEGER && b.local.tag == TAG_INTEGER) {
        int64_t left = a.expected.integer;
        return left < b.expected.integer || (or_equal && left == b.expected.integer);
    }
    double left = numbers_as_float(&a.expected);
    double right = numbers_as_float(&b.expected);
    return left < right || (or_equal && left == right);
}

static void find_terms(const Codegen *gen, const Arithmetic *arithmetic, Term *terms)
{
    for (int i = 0; i < 2; i++) {
        terms[i] = arithmetic->registers[i] == NOT_FOUND
                       ? locals_constant(gen, &arithmetic->constants[i])
                       : locals_term(gen, codegen_register(gen, arithmetic->registers[i]));
    }
}

void lower_arithmetic(Codegen *gen)
{
    Arithmetic arithmetic = numbers_decode(codegen_proto(gen), gen->pc, false);
    uint32_t destination = codegen_register(gen, gen->in.a);
    Term terms[2];
    find_terms(gen, &arithmetic, terms);
    if (!locals_know_term(gen, &terms[0]) || !locals_know_term(gen, &terms[1])) {
        return;
    }
    if (numbers_is_number(terms[0].local.tag) && numbers_is_number(terms[1].local.tag)) {
        arithmetic_compute(gen, arithmetic.operation, destination, terms[0], terms[1]);
        control_next(gen);
        return;
    }
    arithmetic = numbers_decode(codegen_proto(gen), gen->pc, true);
    find_terms(gen, &arithmetic, terms);
    Term owner = terms[numbers_is_number(terms[0].local.tag)];
    if (owner.local.tag != TAG_TABLE) {
        codegen_give_up(gen);
        return;
    }
    metamethod_call(gen, owner.slot, (Metamethod)arithmetic.operation, terms, 2, (int)destination);
}
