/* One loop over a block's lanes for each operation, in C for any processor. Every operation is
 * correctly rounded, or is a call to libm, so all give the same bits. */
#ifndef KERNEL_BLOCKS_LOOPS_H
#define KERNEL_BLOCKS_LOOPS_H

#include "kernel/blocks/mask.h"
#include "kernel/graph.h"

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

/* Bit i of `narrow_operands` says that operand i is an f32. `type` is the result's, before its
 * epilogue. */
Loop loops_find(Op op, LaneType type, unsigned narrow_operands, Epilogue epilogue);

void loops_narrow_carefully(const double *wide, float *out, Mask *overflowed, uint32_t count);
void loops_make_canonical(const double *wide, double *out, uint32_t count);

#endif
