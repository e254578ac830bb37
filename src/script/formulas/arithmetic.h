/* The direct path of formulas that are plain arithmetic, as most are. Making a Lua function of one
 * costs several times all the rest of reading its field, and calling that several times a spawn.
 *
 * It gives Lua's very bits, with the arithmetic that the compiler folds constants by. It declines
 * whatever is rare or wrong, and Lua then runs the formula. */
#ifndef SCRIPT_FORMULAS_ARITHMETIC_H
#define SCRIPT_FORMULAS_ARITHMETIC_H

#include "scene/formulas/evaluator.h"

typedef struct ArithmeticCode ArithmeticCode;

/* NULL unless it is valid, and made only of numbers, names, brackets, + - * / // % ^ and calls of
 * the commonest built-ins. */
const ArithmeticCode *arithmetic_compile(const Expression *expression, Arena *arena);

/* It declines unless every step gives a finite number. */
bool arithmetic_run(const ArithmeticCode *code, const ExpressionInput *inputs, Draws draws,
                    Datum *out);

#endif
