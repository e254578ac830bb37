/* Lua's arithmetic: what an instruction asks for, and doing it on numbers. The compiler folds
 * constants and guesses at results with this, and compiled code calls it for the long cases. */
#ifndef SCRIPT_COMPILER_NATIVE_NUMBERS_H
#define SCRIPT_COMPILER_NATIVE_NUMBERS_H

#include "script/compiler/bytecode.h"
#include "script/internals/layout.h"
#include "types/type.h"

/* A unary one has its operand twice. */
typedef struct Arithmetic {
    int operation;         /* As lua_arith takes it. */
    uint32_t registers[2]; /* NOT_FOUND for a constant. */
    LuaValue constants[2];
} Arithmetic;

/* Lua compiles x - 1 as x + -1, and 2 * x as x * 2. Numbers take that form, and a metamethod takes
 * the one that was written. */
Arithmetic numbers_decode(const LuaProto *proto, uint32_t pc, bool as_written);

/* The second operand of a comparison that has a constant for it. */
LuaValue numbers_compared_constant(const LuaProto *proto, const Instruction *instruction);

static inline bool numbers_is_number(uint8_t tag)
{
    return (tag & TAG_TYPE_MASK) == LUA_TNUMBER;
}

static inline double numbers_as_float(const LuaValue *number)
{
    return number->tag == TAG_INTEGER ? (double)number->integer : number->real;
}

/* False unless the number is whole and fits. */
bool numbers_as_integer(const LuaValue *number, int64_t *out);

/* False if either is no number, or if the operation is an error. */
bool numbers_compute(int operation, const LuaValue *a, const LuaValue *b, LuaValue *out);

double numbers_float_modulo(double a, double b);

typedef enum LoopStart {
    LOOP_FAILS = -1,
    LOOP_IS_EMPTY,
    LOOP_RUNS,
} LoopStart;

/* Turns a numeric `for`'s start, limit and step into its four registers. Unless it runs, they
 * haven't changed. */
LoopStart numbers_start_loop(LuaValue *registers);

#endif
