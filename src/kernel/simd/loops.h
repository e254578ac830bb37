/* One loop over a block's lanes for each operation. The same source is built for each instruction
 * set, and all give the same bits: every operation is correctly rounded, or is a call to libm. */
#ifndef KERNEL_SIMD_LOOPS_H
#define KERNEL_SIMD_LOOPS_H

#include "kernel/graph.h"
#include "kernel/mask.h"

enum {
    LANE_GROUP = 8, /* Loops do whole groups, so they read a little past the last lane. */
};

typedef struct Operand {
    const void *lanes;
    size_t advances; /* Zero for a uniform, which is one group of equal lanes; else one. */
} Operand;

typedef struct LoopCall {
    void *out;
    Operand in[3];
    const Mask *wanted; /* Loops that go lane by lane do only these. */
    int64_t argument;
} LoopCall;

/* `count` is a multiple of LANE_GROUP. True if an epilogue's result may not be finite, in which
 * case the caller must do it again by way of a plain loop and a careful one. */
typedef bool (*Loop)(const LoopCall *call, uint32_t count);

/* What becomes of an arithmetic result on its way out. */
typedef enum Epilogue {
    EPILOGUE_PLAIN,
    EPILOGUE_NARROW,
    EPILOGUE_CANONICAL,
    EPILOGUE_COUNT,
} Epilogue;

typedef struct LoopSet {
    /* Bit i of `narrow_operands` says that operand i is an f32. `type` is the result's, before its
     * epilogue. */
    Loop (*find)(Op op, LaneType type, unsigned narrow_operands, Epilogue epilogue);
    void (*narrow_carefully)(const double *wide, float *out, Mask *overflowed, uint32_t count);
    void (*make_canonical)(const double *wide, double *out, uint32_t count);
} LoopSet;

extern const LoopSet PORTABLE_LOOPS;
extern const LoopSet AVX2_LOOPS; /* These two are only in builds for x86-64. */
extern const LoopSet AVX512_LOOPS;

/* The fastest that this processor can run. */
const LoopSet *loops_for_this_processor(void);

/* The one that is so many places slower than that, or NULL past the portable one. */
const LoopSet *loops_ranked(unsigned rank);

/* Those that go lane by lane, which every set shares. */
bool loops_real_function(const LoopCall *call, uint32_t count);
bool loops_int_function(const LoopCall *call, uint32_t count);
bool loops_real_to_int(const LoopCall *call, uint32_t count);

#endif
