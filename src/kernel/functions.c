#include "kernel/functions.h"

#include <math.h>

static double floored_modulo(double a, double b)
{
    /* Most values that are wrapped are in range already, and fmod is slow. */
    if (a >= 0 && a < b) {
        return a;
    }
    double remainder = fmod(a, b);
    return (remainder > 0 && b < 0) || (remainder < 0 && b > 0) ? remainder + b : remainder;
}

double function_of_reals(RealFunction function, double a, double b)
{
    static double (*const unary[])(double) = {
        [REAL_SIN] = sin,   [REAL_COS] = cos, [REAL_TAN] = tan, [REAL_ASIN] = asin,
        [REAL_ACOS] = acos, [REAL_EXP] = exp, [REAL_LOG] = log};
    switch (function) {
    case REAL_POW:
        return b == 2 ? a * a : pow(a, b);
    case REAL_MODULO:
        return floored_modulo(a, b);
    case REAL_FMOD:
        return fmod(a, b);
    case REAL_ATAN2:
        return atan2(a, b);
    case REAL_LOG_BASE:
        if (b == 2) {
            return log2(a);
        }
        return b == 10 ? log10(a) : log(a) / log(b);
    default:
        return unary[function](a);
    }
}

static int64_t shift_left(int64_t a, int64_t bits)
{
    if (bits <= -64 || bits >= 64) {
        return 0;
    }
    return (int64_t)(bits >= 0 ? (uint64_t)a << bits : (uint64_t)a >> -bits);
}

int64_t function_of_integers(IntFunction function, int64_t a, int64_t b)
{
    if (function == INT_SHIFT_LEFT) {
        return shift_left(a, b);
    }
    /* The least integer over -1 would trap too. */
    if (b == 0 || b == -1) {
        return function == INT_FLOOR_DIVIDE && b == -1 ? (int64_t)(0 - (uint64_t)a) : 0;
    }
    int64_t remainder = a % b;
    bool rounded_up = remainder != 0 && (remainder < 0) != (b < 0);
    if (function == INT_FLOOR_DIVIDE) {
        return a / b - rounded_up;
    }
    return function == INT_MODULO && rounded_up ? remainder + b : remainder;
}
