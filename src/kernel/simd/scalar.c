/* The operations that no instruction set does for a whole vector with Lua's exact results. */
#include "kernel/simd/loops.h"

#include <math.h>

static double floored_modulo(double a, double b)
{
    double remainder = fmod(a, b);
    return (remainder > 0 && b < 0) || (remainder < 0 && b > 0) ? remainder + b : remainder;
}

static double real_function(RealFunction function, double a, double b)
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

static int64_t int_function(IntFunction function, int64_t a, int64_t b)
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

static Value lane_of(Operand operand, size_t lane)
{
    return ((const Value *)operand.lanes)[lane * operand.advances];
}

#define EACH_WANTED(lane, call, count)                                                             \
    for (size_t word = 0, (lane) = 0; word * 64 < (count); word++)                                 \
        for (uint64_t bits = (call)->wanted->words[word];                                          \
             bits != 0 && ((lane) = word * 64 + ctz64(bits)) < (count); bits &= bits - 1)

bool loops_real_function(const LoopCall *call, uint32_t count)
{
    double *out = call->out;
    EACH_WANTED (lane, call, count) {
        out[lane] = real_function((RealFunction)call->argument, lane_of(call->in[0], lane).real,
                                  lane_of(call->in[1], lane).real);
    }
    return false;
}

bool loops_int_function(const LoopCall *call, uint32_t count)
{
    int64_t *out = call->out;
    EACH_WANTED (lane, call, count) {
        out[lane] = int_function((IntFunction)call->argument, lane_of(call->in[0], lane).integer,
                                 lane_of(call->in[1], lane).integer);
    }
    return false;
}

bool loops_real_to_int(const LoopCall *call, uint32_t count)
{
    int64_t *out = call->out;
    for (size_t lane = 0; lane < count; lane++) {
        double real = lane_of(call->in[0], lane).real;
        /* cppcheck-suppress incorrectLogicOperator ; it misreads hexadecimal floats */
        out[lane] = real >= -0x1p63 && real < 0x1p63 ? (int64_t)real : 0;
    }
    return false;
}

const LoopSet *loops_ranked(unsigned rank)
{
    const LoopSet *usable[3];
    unsigned count = 0;
#ifdef HAVE_X86_LOOPS
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")) {
        usable[count++] = &AVX512_LOOPS;
    }
    if (__builtin_cpu_supports("avx2")) {
        usable[count++] = &AVX2_LOOPS;
    }
#endif
    usable[count++] = &PORTABLE_LOOPS;
    return rank < count ? usable[rank] : NULL;
}

const LoopSet *loops_for_this_processor(void)
{
    return loops_ranked(0);
}
