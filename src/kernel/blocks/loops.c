/* Each generic loop takes constants that say what it does, and the macros below stamp out a
 * function for each combination, so that nothing is decided inside a loop. */
#include "kernel/blocks/loops.h"

#include "kernel/functions.h"

#include <math.h>
#include <string.h>

#define GENERIC static ALWAYS_INLINE

enum {
    WIDTH = 2, /* Every 64-bit processor has vectors of 16 bytes. */
    VECTORS_A_GROUP = LANE_GROUP / WIDTH,
};

/* These may stand at any address. */
#define VECTOR_OF(bytes) __attribute__((vector_size(bytes), aligned(1), may_alias))

typedef double Reals VECTOR_OF(WIDTH * 8);
typedef int64_t Integers VECTOR_OF(WIDTH * 8);
typedef uint64_t Words VECTOR_OF(WIDTH * 8);
typedef float Narrows VECTOR_OF(WIDTH * 4);
typedef int32_t Halves VECTOR_OF(WIDTH * 4);
typedef int32_t ManyHalves VECTOR_OF(WIDTH * 8);

GENERIC Reals widen(Narrows lanes)
{
    return __builtin_convertvector(lanes, Reals);
}

GENERIC Reals square_root(Reals lanes)
{
    return (Reals){sqrt(lanes[0]), sqrt(lanes[1])};
}

GENERIC Reals round_down(Reals lanes)
{
    return (Reals){floor(lanes[0]), floor(lanes[1])};
}

/* `then` where the bits, from number `first` on, are set. */
GENERIC Reals choose(unsigned bits, size_t first, Reals then, Reals otherwise)
{
    Integers chosen = -(Integers){bits >> first & 1, bits >> (first + 1) & 1};
    return (Reals)(((Integers)then & chosen) | ((Integers)otherwise & ~chosen));
}

GENERIC unsigned bits_of(Integers truths)
{
    return (unsigned)((truths[0] & 1) | (truths[1] & 2));
}

/* Walks an operand, a group at a time. */
typedef struct Stream {
    const char *at;
    size_t stride;
} Stream;

GENERIC Stream stream_of(Operand operand, size_t lane_size)
{
    return (Stream){operand.lanes, operand.advances * lane_size * LANE_GROUP};
}

GENERIC Stream real_stream(const LoopCall *call, unsigned narrow_operands, unsigned index)
{
    return stream_of(call->in[index],
                     narrow_operands >> index & 1 ? sizeof(float) : sizeof(double));
}

GENERIC Reals read_reals(Stream stream, unsigned narrow_operands, unsigned index, size_t vector)
{
    const void *lanes = stream.at;
    return narrow_operands >> index & 1 ? widen(((const Narrows *)lanes)[vector])
                                        : ((const Reals *)lanes)[vector];
}

/* An f32 operand is mostly a column. A block reads a little of many columns by turns, which the
 * processor's own prefetching follows badly, so the next block's cells are asked for. Asking for
 * them all at once would stall. */
GENERIC void advance(Stream *stream, bool is_narrow)
{
    if (is_narrow) {
        PREFETCH_FAR(stream->at + BLOCK_LANES * sizeof(float));
    }
    stream->at += stream->stride;
}

GENERIC Reals magnitude(Reals lanes)
{
    return (Reals)((Integers)lanes & INT64_MAX);
}

GENERIC Reals compute(Op op, Reals a, Reals b, Reals c)
{
    switch (op) {
    case OP_ADD:
        return a + b;
    case OP_SUB:
        return a - b;
    case OP_MUL:
        return a * b;
    case OP_DIV:
        return a / b;
    case OP_ADD_PRODUCT:
        return a + b * c;
    case OP_SUB_PRODUCT:
        return a - b * c;
    case OP_NEGATE:
        return -a;
    case OP_ABS:
        return magnitude(a);
    case OP_SQRT:
        return square_root(a);
    case OP_FLOOR:
        return round_down(a);
    case OP_CEIL:
        return -round_down(-a);
    default:
        return a;
    }
}

GENERIC unsigned operand_count(Op op)
{
    if (op <= OP_DIV) {
        return 2;
    }
    return op <= OP_SUB_PRODUCT || op == OP_SELECT ? 3 : 1;
}

GENERIC bool any_set(Integers lanes)
{
    return bits_of(lanes != 0) != 0;
}

/* A group's eight bits are a byte of the mask, wherever that stands in its word. */
GENERIC size_t byte_of_group(size_t lane)
{
    return lane / LANE_GROUP ^ (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 7 : 0);
}

GENERIC Reals result_of(Op op, unsigned narrow, const Stream *in, unsigned mask_bits, size_t vector)
{
    if (op == OP_SELECT) {
        return choose(mask_bits, vector * WIDTH, read_reals(in[1], narrow, 1, vector),
                      read_reals(in[2], narrow, 2, vector));
    }
    Reals first = read_reals(in[0], narrow, 0, vector);
    return compute(op, first, operand_count(op) > 1 ? read_reals(in[1], narrow, 1, vector) : first,
                   operand_count(op) > 2 ? read_reals(in[2], narrow, 2, vector) : first);
}

/* A finite number less itself is +0, and anything else gives NaN, so or-ing the differences tells
 * whether all were finite. */
GENERIC bool arithmetic(const LoopCall *call, uint32_t count, Op op, unsigned narrow,
                        Epilogue epilogue)
{
    Stream in[] = {real_stream(call, narrow, 0), real_stream(call, narrow, 1),
                   real_stream(call, narrow, 2)};
    const uint8_t *mask = call->in[0].lanes;
    void *out = call->out;
    Halves narrow_doubts = {0};
    Integers doubts = {0};
    for (size_t lane = 0; lane < count; lane += LANE_GROUP) {
        unsigned mask_bits = op == OP_SELECT ? mask[byte_of_group(lane)] : 0;
#pragma GCC unroll 4
        for (size_t i = 0; i < VECTORS_A_GROUP; i++) {
            Reals result = result_of(op, narrow, in, mask_bits, i);
            if (epilogue == EPILOGUE_NARROW) {
                Narrows rounded = __builtin_convertvector(result, Narrows);
                ((Narrows *)((float *)out + lane))[i] = rounded;
                narrow_doubts |=
                    (Halves)(rounded - rounded); /* NOLINT(misc-redundant-expression) */
            } else {
                ((Reals *)((double *)out + lane))[i] = result;
                Integers doubt =
                    (Integers)(result - result); /* NOLINT(misc-redundant-expression) */
                doubts |= epilogue == EPILOGUE_CANONICAL ? doubt : doubts;
            }
        }
#pragma GCC unroll 3
        for (unsigned i = op == OP_SELECT; i < operand_count(op); i++) {
            advance(&in[i], narrow >> i & 1);
        }
    }
    return epilogue != EPILOGUE_PLAIN &&
           any_set(doubts | __builtin_convertvector(narrow_doubts, Integers));
}

GENERIC Integers test(Op op, Reals a, Reals b)
{
    switch (op) {
    case OP_LESS:
        return (Integers)(a < b);
    case OP_LESS_OR_EQUAL:
        return (Integers)(a <= b);
    case OP_EQUAL:
        return (Integers)(a == b);
    case OP_INT_LESS:
        return (Integers)((Integers)a < (Integers)b);
    default:
        return (Integers)((Integers)a == (Integers)b);
    }
}

GENERIC bool comparison(const LoopCall *call, uint32_t count, Op op, unsigned narrow)
{
    Stream a = real_stream(call, narrow, 0);
    Stream b = real_stream(call, narrow, 1);
    uint8_t *out = call->out;
    for (size_t lane = 0; lane < count; lane += LANE_GROUP, a.at += a.stride, b.at += b.stride) {
        unsigned bits = 0;
#pragma GCC unroll 4
        for (size_t i = 0; i < VECTORS_A_GROUP; i++) {
            bits |= bits_of(test(op, read_reals(a, narrow, 0, i), read_reals(b, narrow, 1, i)))
                    << (i * WIDTH);
        }
        out[byte_of_group(lane)] = (uint8_t)bits;
    }
    return false;
}

GENERIC Words compute_integers(Op op, Words a, Words b)
{
    switch (op) {
    case OP_INT_ADD:
        return a + b;
    case OP_INT_SUB:
        return a - b;
    case OP_INT_MUL:
        return a * b;
    case OP_INT_AND:
    case OP_AND:
        return a & b;
    case OP_INT_OR:
    case OP_OR:
        return a | b;
    case OP_AND_NOT:
        return a & ~b;
    default:
        return a ^ b;
    }
}

GENERIC bool integer_arithmetic(const LoopCall *call, uint32_t count, Op op)
{
    Stream a = stream_of(call->in[0], sizeof(int64_t));
    Stream b = stream_of(call->in[1], sizeof(int64_t));
    Words *out = call->out;
    for (size_t lane = 0; lane < count; lane += LANE_GROUP, a.at += a.stride, b.at += b.stride) {
#pragma GCC unroll 4
        for (size_t i = 0; i < VECTORS_A_GROUP; i++) {
            Words x = ((const Words *)a.at)[i];
            Words y = ((const Words *)b.at)[i];
            *out++ = compute_integers(op, x, y);
        }
    }
    return false;
}

static bool select_narrow(const LoopCall *call, uint32_t count)
{
    static const int32_t bit_of_lane[LANE_GROUP] = {1, 2, 4, 8, 16, 32, 64, 128};
    const uint8_t *mask = call->in[0].lanes;
    Stream a = stream_of(call->in[1], sizeof(float));
    Stream b = stream_of(call->in[2], sizeof(float));
    ManyHalves *out = call->out;
    for (size_t lane = 0; lane < count; lane += LANE_GROUP, a.at += a.stride, b.at += b.stride) {
        int32_t bits = mask[byte_of_group(lane)];
        for (size_t i = 0; i * sizeof(ManyHalves) < sizeof bit_of_lane; i++) {
            ManyHalves passed = (((const ManyHalves *)bit_of_lane)[i] & bits) == 0;
            *out++ = (((const ManyHalves *)a.at)[i] & ~passed) |
                     (((const ManyHalves *)b.at)[i] & passed);
        }
    }
    return false;
}

GENERIC bool copy(const LoopCall *call, uint32_t count, size_t lane_size)
{
    Stream a = stream_of(call->in[0], lane_size);
    char *out = call->out;
    for (size_t lane = 0; lane < count; lane += LANE_GROUP, a.at += a.stride) {
        memcpy(out + lane * lane_size, a.at, lane_size * LANE_GROUP);
    }
    return false;
}

GENERIC bool conversion(const LoopCall *call, uint32_t count, Op op)
{
    Stream a = stream_of(call->in[0], op == OP_FROM_I32 ? sizeof(int32_t) : sizeof(int64_t));
    void *out = call->out;
    for (size_t lane = 0, vector = 0; lane < count; lane += LANE_GROUP, a.at += a.stride) {
#pragma GCC unroll 4
        for (size_t i = 0; i < VECTORS_A_GROUP; i++, vector++) {
            if (op == OP_FROM_I32) {
                ((Integers *)out)[vector] =
                    __builtin_convertvector(((const Halves *)a.at)[i], Integers);
            } else if (op == OP_TO_I32) {
                ((Halves *)out)[vector] =
                    __builtin_convertvector(((const Integers *)a.at)[i], Halves);
            } else {
                ((Reals *)out)[vector] =
                    __builtin_convertvector(((const Integers *)a.at)[i], Reals);
            }
        }
    }
    return false;
}

/* A bool's byte is 0 or 1, so one multiplication gathers a group's into eight bits. */
static bool from_bool(const LoopCall *call, uint32_t count)
{
    const uint8_t *bools = call->in[0].lanes;
    uint8_t *out = call->out;
    const uint64_t gatherer =
        __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 0x8040201008040201U : 0x0102040810204080U;
    for (size_t lane = 0; lane < count; lane += LANE_GROUP) {
        uint64_t group;
        memcpy(&group, bools + lane, sizeof group);
        out[byte_of_group(lane)] = (uint8_t)((group & 0x0101010101010101U) * gatherer >> 56);
    }
    return false;
}

static bool to_bool(const LoopCall *call, uint32_t count)
{
    const uint8_t *mask = call->in[0].lanes;
    uint8_t *out = call->out;
    const uint64_t spreader =
        __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 0x0102040810204080U : 0x8040201008040201U;
    for (size_t lane = 0; lane < count; lane += LANE_GROUP) {
        uint64_t own_bits = mask[byte_of_group(lane)] * 0x0101010101010101U & spreader;
        uint64_t group = (own_bits + 0x7f7f7f7f7f7f7f7fU) >> 7 & 0x0101010101010101U;
        memcpy(out + lane, &group, sizeof group);
    }
    return false;
}

GENERIC bool logic(const LoopCall *call, Op op)
{
    const Words *a = call->in[0].lanes;
    const Words *b = call->in[1].lanes;
    Words *out = call->out;
    for (size_t i = 0; i < MASK_WORDS / WIDTH; i++) {
        out[i] = compute_integers(op, a[i], b[i]);
    }
    return false;
}

GENERIC Reals with_one_nan(Reals lanes)
{
    Integers is_number = test(OP_EQUAL, lanes, lanes);
    return (Reals)(((Integers)lanes & is_number) | ((Value){.real = NAN}.integer & ~is_number));
}

void loops_make_canonical(const double *wide, double *out, uint32_t count)
{
    for (size_t i = 0; i < count / WIDTH; i++) {
        ((Reals *)out)[i] = with_one_nan(((const Reals *)wide)[i]);
    }
}

void loops_narrow_carefully(const double *wide, float *out, Mask *overflowed, uint32_t count)
{
    const Reals infinity = (Reals){0} + INFINITY;
    *overflowed = (Mask){0};
    for (size_t i = 0; i < count / WIDTH; i++) {
        Reals lanes = with_one_nan(((const Reals *)wide)[i]);
        Narrows rounded = __builtin_convertvector(lanes, Narrows);
        Integers lost = test(OP_LESS, magnitude(lanes), infinity) &
                        test(OP_EQUAL, magnitude(widen(rounded)), infinity);
        ((Narrows *)out)[i] = rounded;
        overflowed->words[i * WIDTH / 64] |= (uint64_t)bits_of(lost) << (i * WIDTH % 64);
    }
}

static Value lane_of(Operand operand, size_t lane)
{
    return ((const Value *)operand.lanes)[lane * operand.advances];
}

#define EACH_WANTED(lane, call, count)                                                             \
    for (size_t word = 0, (lane) = 0; word * 64 < (count); word++)                                 \
        for (uint64_t bits = (call)->wanted->words[word];                                          \
             bits != 0 && ((lane) = word * 64 + ctz64(bits)) < (count); bits &= bits - 1)

static bool real_function(const LoopCall *call, uint32_t count)
{
    double *out = call->out;
    EACH_WANTED (lane, call, count) {
        out[lane] = function_of_reals((RealFunction)call->argument, lane_of(call->in[0], lane).real,
                                      lane_of(call->in[1], lane).real);
    }
    return false;
}

static bool int_function(const LoopCall *call, uint32_t count)
{
    int64_t *out = call->out;
    EACH_WANTED (lane, call, count) {
        out[lane] =
            function_of_integers((IntFunction)call->argument, lane_of(call->in[0], lane).integer,
                                 lane_of(call->in[1], lane).integer);
    }
    return false;
}

static bool real_to_int(const LoopCall *call, uint32_t count)
{
    int64_t *out = call->out;
    for (size_t lane = 0; lane < count; lane++) {
        double real = lane_of(call->in[0], lane).real;
        /* cppcheck-suppress incorrectLogicOperator ; it misreads hexadecimal floats */
        out[lane] = real >= -0x1p63 && real < 0x1p63 ? (int64_t)real : 0;
    }
    return false;
}

/* clang-format off */
#define LOOP(name, body) static bool name(const LoopCall *call, uint32_t count) { (void)count; return body; }

#define FORMS_1(X, op, epilogue) X(op, 0, epilogue) X(op, 1, epilogue)
#define FORMS_2(X, op, epilogue) FORMS_1(X, op, epilogue) X(op, 2, epilogue) X(op, 3, epilogue)
#define FORMS_3(X, op, epilogue) FORMS_2(X, op, epilogue) X(op, 4, epilogue) X(op, 5, epilogue) X(op, 6, epilogue) X(op, 7, epilogue)
#define WITH_EPILOGUE(X, epilogue) \
    FORMS_2(X, OP_ADD, epilogue) FORMS_2(X, OP_SUB, epilogue) FORMS_2(X, OP_MUL, epilogue) FORMS_2(X, OP_DIV, epilogue) \
    FORMS_3(X, OP_ADD_PRODUCT, epilogue) FORMS_3(X, OP_SUB_PRODUCT, epilogue) FORMS_1(X, OP_WIDEN, epilogue) \
    X(OP_SELECT, 0, epilogue) X(OP_SELECT, 2, epilogue) X(OP_SELECT, 4, epilogue)
#define ARITHMETIC(X) \
    WITH_EPILOGUE(X, EPILOGUE_PLAIN) WITH_EPILOGUE(X, EPILOGUE_NARROW) WITH_EPILOGUE(X, EPILOGUE_CANONICAL) \
    FORMS_1(X, OP_NEGATE, EPILOGUE_PLAIN) FORMS_1(X, OP_ABS, EPILOGUE_PLAIN) FORMS_1(X, OP_SQRT, EPILOGUE_PLAIN) \
    FORMS_1(X, OP_FLOOR, EPILOGUE_PLAIN) FORMS_1(X, OP_CEIL, EPILOGUE_PLAIN)
#define COMPARISONS(X) \
    FORMS_2(X, OP_LESS, EPILOGUE_PLAIN) FORMS_2(X, OP_LESS_OR_EQUAL, EPILOGUE_PLAIN) FORMS_2(X, OP_EQUAL, EPILOGUE_PLAIN) \
    X(OP_INT_LESS, 0, EPILOGUE_PLAIN) X(OP_INT_EQUAL, 0, EPILOGUE_PLAIN)
#define OTHERS(X) \
    X(OP_INT_ADD, integer_arithmetic(call, count, OP_INT_ADD)) X(OP_INT_SUB, integer_arithmetic(call, count, OP_INT_SUB)) \
    X(OP_INT_MUL, integer_arithmetic(call, count, OP_INT_MUL)) X(OP_INT_AND, integer_arithmetic(call, count, OP_INT_AND)) \
    X(OP_INT_OR, integer_arithmetic(call, count, OP_INT_OR)) X(OP_INT_XOR, integer_arithmetic(call, count, OP_INT_XOR)) \
    X(OP_INT_TO_REAL, conversion(call, count, OP_INT_TO_REAL)) X(OP_FROM_I32, conversion(call, count, OP_FROM_I32)) \
    X(OP_TO_I32, conversion(call, count, OP_TO_I32)) \
    X(OP_AND, logic(call, OP_AND)) X(OP_AND_NOT, logic(call, OP_AND_NOT)) X(OP_OR, logic(call, OP_OR))

#define DEFINE_ARITHMETIC(op, narrow, epilogue) LOOP(loop_##op##_##narrow##_##epilogue, arithmetic(call, count, op, narrow, epilogue))
#define DEFINE_COMPARISON(op, narrow, epilogue) LOOP(loop_##op##_##narrow##_##epilogue, comparison(call, count, op, narrow))
#define DEFINE_OTHER(op, body) LOOP(loop_##op, body)
#define LIST_FORM(op, narrow, epilogue) [op][narrow][epilogue] = loop_##op##_##narrow##_##epilogue,
#define LIST_OTHER(op, body) [op][0][EPILOGUE_PLAIN] = loop_##op,

ARITHMETIC(DEFINE_ARITHMETIC)
COMPARISONS(DEFINE_COMPARISON)
OTHERS(DEFINE_OTHER)
LOOP(copy_1, copy(call, count, 1))
LOOP(copy_4, copy(call, count, 4))
LOOP(copy_8, copy(call, count, 8))

static const Loop LOOPS[OP_SELECT + 1][8][EPILOGUE_COUNT] = {
    ARITHMETIC(LIST_FORM) COMPARISONS(LIST_FORM) OTHERS(LIST_OTHER)
    [OP_FUNCTION][0][0] = real_function, [OP_INT_FUNCTION][0][0] = int_function,
    [OP_REAL_TO_INT][0][0] = real_to_int, [OP_FROM_BOOL][0][0] = from_bool, [OP_TO_BOOL][0][0] = to_bool,
};
/* clang-format on */

Loop loops_find(Op op, LaneType type, unsigned narrow_operands, Epilogue epilogue)
{
    bool wide = type == LANE_F64 || type == LANE_I64;
    if (op == OP_SELECT && !wide) {
        return select_narrow;
    }
    if (op == OP_COPY) {
        if (wide) {
            return copy_8;
        }
        return type == LANE_U8 ? copy_1 : copy_4;
    }
    return LOOPS[op][narrow_operands][epilogue];
}
