/* Operations on numbers that more than one lowering needs. */
#ifndef SCRIPT_COMPILER_NATIVE_X64_ARITHMETIC_H
#define SCRIPT_COMPILER_NATIVE_X64_ARITHMETIC_H

#include "script/compiler/native/x64/locals.h"

enum {
    ROUND_DOWN = 9,
    ROUND_UP = 10,
};

/* Gives the slot the result of one of lua_arith's operations on two numbers. */
void arithmetic_compute(Codegen *gen, int operation, uint32_t destination, Term a, Term b);

/* `op` is one that has a form with an immediate: add, or, and, sub, xor or cmp. */
void arithmetic_apply(Codegen *gen, X64Op op, Gpr to, Term term);

/* Puts a number in `to` as an integer. If it isn't whole, the instruction takes its slow path. */
void arithmetic_load_whole(Codegen *gen, Gpr to, Term number);

void arithmetic_round(Codegen *gen, unsigned to, X64Operand from, uint8_t mode);

/* Compares two numbers, and returns the condition under which a < b, or a <= b. */
Condition arithmetic_compare(Codegen *gen, Term a, Term b, bool or_equal);
Outcome arithmetic_expected_order(Term a, Term b, bool or_equal);

#endif
