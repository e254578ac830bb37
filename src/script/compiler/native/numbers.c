#include "script/compiler/native/numbers.h"

#include "kernel/functions.h"

#include <math.h>

enum {
    FIRST_ARITHMETIC_EVENT = 6 /* How an instruction that calls a metamethod names __add. */
};

static LuaValue integer_value(int64_t integer)
{
    return (LuaValue){.integer = integer, .tag = TAG_INTEGER};
}

static LuaValue float_value(double real)
{
    return (LuaValue){.real = real, .tag = TAG_FLOAT};
}

static Arithmetic with_constant(int operation, uint32_t index, LuaValue constant, bool comes_first)
{
    if (comes_first) {
        return (Arithmetic){operation, {NOT_FOUND, index}, {constant, constant}};
    }
    return (Arithmetic){operation, {index, NOT_FOUND}, {constant, constant}};
}

Arithmetic numbers_decode(const LuaProto *proto, uint32_t pc, bool as_written)
{
    Instruction in = bytecode_decode(proto->code[pc]);
    if (in.opcode == BC_UNM || in.opcode == BC_BNOT) {
        return (Arithmetic){.operation = in.opcode == BC_UNM ? LUA_OPUNM : LUA_OPBNOT,
                            .registers = {in.b, in.b}};
    }
    if (as_written) {
        in = bytecode_decode(proto->code[pc + 1]);
    }
    int event = (int)in.c - FIRST_ARITHMETIC_EVENT;
    switch (in.opcode) {
    case BC_MMBIN:
        return (Arithmetic){.operation = event, .registers = {in.a, in.b}};
    case BC_MMBINI:
        return with_constant(event, in.a, integer_value(in.signed_b), in.k);
    case BC_MMBINK:
        return with_constant(event, in.a, proto->constants[in.b], in.k);
    case BC_ADDI:
        return with_constant(LUA_OPADD, in.b, integer_value(in.signed_c), false);
    case BC_SHRI:
        return with_constant(LUA_OPSHR, in.b, integer_value(in.signed_c), false);
    case BC_SHLI:
        return with_constant(LUA_OPSHL, in.b, integer_value(in.signed_c), true);
    default:
        if (in.opcode < BC_ADD) {
            return with_constant((int)(in.opcode - BC_ADDK), in.b, proto->constants[in.c], false);
        }
        return (Arithmetic){.operation = (int)(in.opcode - BC_ADD), .registers = {in.b, in.c}};
    }
}

LuaValue numbers_compared_constant(const LuaProto *proto, const Instruction *instruction)
{
    if (instruction->opcode == BC_EQK) {
        return proto->constants[instruction->b];
    }
    return instruction->c != 0 ? float_value(instruction->signed_b)
                               : integer_value(instruction->signed_b);
}

bool numbers_as_integer(const LuaValue *number, int64_t *out)
{
    if (number->tag == TAG_INTEGER) {
        *out = number->integer;
        return true;
    }
    if (number->tag != TAG_FLOAT || floor(number->real) != number->real ||
        number->real < (double)INT64_MIN || number->real >= -(double)INT64_MIN) {
        return false;
    }
    *out = (int64_t)number->real;
    return true;
}

double numbers_float_modulo(double a, double b)
{
    /* Mostly a value is being wrapped that is in range or just past it, and fmod is slow to see
     * that. Within twice the divisor, the difference is exact. */
    if (a > -b && a < b) {
        return a < 0 ? a + b : a;
    }
    if (a >= b && a < 2 * b && b > 0) {
        return a - b;
    }
    double remainder = fmod(a, b);
    return (remainder > 0 && b < 0) || (remainder < 0 && b > 0) ? remainder + b : remainder;
}

static int64_t divide(int operation, int64_t a, int64_t b)
{
    if (b == -1) {
        return operation == LUA_OPMOD ? 0 : (int64_t)(0 - (uint64_t)a);
    }
    bool rounded_up = a % b != 0 && (a ^ b) < 0;
    return operation == LUA_OPMOD ? a % b + (rounded_up ? b : 0) : a / b - rounded_up;
}

static int64_t compute_integer(int operation, int64_t a, int64_t b)
{
    switch (operation) {
    case LUA_OPADD:
        return (int64_t)((uint64_t)a + (uint64_t)b);
    case LUA_OPSUB:
        return (int64_t)((uint64_t)a - (uint64_t)b);
    case LUA_OPMUL:
        return (int64_t)((uint64_t)a * (uint64_t)b);
    case LUA_OPBAND:
        return a & b;
    case LUA_OPBOR:
        return a | b;
    case LUA_OPBXOR:
        return a ^ b;
    case LUA_OPSHL:
        return function_of_integers(INT_SHIFT_LEFT, a, b);
    case LUA_OPSHR:
        return function_of_integers(INT_SHIFT_LEFT, a, (int64_t)(0 - (uint64_t)b));
    case LUA_OPUNM:
        return (int64_t)(0 - (uint64_t)a);
    default:
        return ~a;
    }
}

static double compute_float(int operation, double a, double b)
{
    switch (operation) {
    case LUA_OPADD:
        return a + b;
    case LUA_OPSUB:
        return a - b;
    case LUA_OPMUL:
        return a * b;
    case LUA_OPMOD:
        return numbers_float_modulo(a, b);
    case LUA_OPPOW:
        return b == 2 ? a * a : pow(a, b);
    case LUA_OPDIV:
        return a / b;
    case LUA_OPIDIV:
        return floor(a / b);
    default:
        return -a;
    }
}

bool numbers_compute(int operation, const LuaValue *a, const LuaValue *b, LuaValue *out)
{
    if (!numbers_is_number(a->tag) || !numbers_is_number(b->tag)) {
        return false;
    }
    bool is_bitwise = operation >= LUA_OPBAND && operation != LUA_OPUNM;
    bool keeps_integers = operation != LUA_OPPOW && operation != LUA_OPDIV;
    if (!is_bitwise && !(keeps_integers && a->tag == TAG_INTEGER && b->tag == TAG_INTEGER)) {
        *out = float_value(compute_float(operation, numbers_as_float(a), numbers_as_float(b)));
        return true;
    }
    int64_t left;
    int64_t right;
    if (!numbers_as_integer(a, &left) || !numbers_as_integer(b, &right)) {
        return false;
    }
    if (operation != LUA_OPMOD && operation != LUA_OPIDIV) {
        *out = integer_value(compute_integer(operation, left, right));
        return true;
    }
    if (right == 0) {
        return false;
    }
    *out = integer_value(divide(operation, left, right));
    return true;
}

/* The loop then counts its remaining turns down in place of the limit, so it can't overflow. */
static LoopStart start_integer_loop(LuaValue *registers)
{
    int64_t start = registers[0].integer;
    int64_t step = registers[2].integer;
    int64_t limit = registers[1].integer;
    if (step == 0) {
        return LOOP_FAILS;
    }
    if (registers[1].tag == TAG_FLOAT) {
        double real = registers[1].real;
        LuaValue rounded = float_value(step > 0 ? floor(real) : ceil(real));
        if (!numbers_as_integer(&rounded, &limit)) {
            /* Lua takes NaN as below every integer. */
            if ((real > 0) != (step > 0)) {
                return LOOP_IS_EMPTY;
            }
            limit = step > 0 ? INT64_MAX : INT64_MIN;
        }
    }
    if (step > 0 ? start > limit : start < limit) {
        return LOOP_IS_EMPTY;
    }
    uint64_t distance = (uint64_t)limit - (uint64_t)start;
    uint64_t stride = (uint64_t)step;
    registers[1].bits = step < 0 ? (0 - distance) / (0 - stride) : distance / stride;
    registers[1].tag = TAG_INTEGER;
    return LOOP_RUNS;
}

static LoopStart start_float_loop(LuaValue *registers)
{
    double start = numbers_as_float(&registers[0]);
    double limit = numbers_as_float(&registers[1]);
    double step = numbers_as_float(&registers[2]);
    if (step == 0) {
        return LOOP_FAILS;
    }
    if (step > 0 ? limit < start : start < limit) {
        return LOOP_IS_EMPTY;
    }
    for (int i = 0; i < 3; i++) {
        registers[i].real = numbers_as_float(&registers[i]);
        registers[i].tag = TAG_FLOAT;
    }
    return LOOP_RUNS;
}

LoopStart numbers_start_loop(LuaValue *registers)
{
    bool is_integer = registers[0].tag == TAG_INTEGER && registers[2].tag == TAG_INTEGER;
    LoopStart start = is_integer ? start_integer_loop(registers) : start_float_loop(registers);
    if (start == LOOP_RUNS) {
        layout_copy(&registers[3], &registers[0]);
    }
    return start;
}
