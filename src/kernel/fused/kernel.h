/* What a fused kernel's machine code and the C that drives it share. */
#ifndef KERNEL_FUSED_KERNEL_H
#define KERNEL_FUSED_KERNEL_H

#include "ecs/batch.h"
#include "kernel/fused/fused.h"
#include "x64/code_space.h"
#include "x64/convention.h"
#include "x64/vex.h"

enum {
    VECTOR_LANES = 4,
    MOST_LOOPS = 6,
    BATCH_LANES = 1024,
    LIST_LANES = BATCH_LANES + 8, /* Lists are written and read a little past the last lane. */
};

typedef struct Vector {
    Value lanes[VECTOR_LANES];
} Vector;

/* All that the code knows, at fixed distances from one register. After the cells come the lists,
 * with an item for each lane of a batch, and the vectors that have no register. */
typedef struct LoopFrame {
    Vector operands[2]; /* Of a call. Its results replace the first. */
    Vector saved[XMM_COUNT];
    Value nowhere;     /* The spare cell of a column that has no cells yet. */
    uintptr_t cells[]; /* For each field, where the row is that its pool's `offset` names. */
} LoopFrame;

typedef struct RowList {
    const uint32_t *rows;
    uint32_t room[LIST_LANES];
} RowList;

/* What the code calls, for the lanes whose bits are set. */
typedef void (*LaneFunction)(LoopFrame *frame, unsigned function, unsigned lanes);

/* The machine code for one way in which a batch's rows can lie. */
typedef struct FusedLoop {
    uint64_t consecutive; /* A bit for each pool in which they are. The others' are listed. */
    CodeSpace space;
    void(X64_CONVENTION *prologue)(
        LoopFrame *frame); /* Computes the uniform vectors, the same for each loop. */
    /* Commits up to `count` lanes from `first` on, and returns the lane that it got to. If it stops
     * short, that one bails. */
    uint32_t(X64_CONVENTION *run)(LoopFrame *frame, uint64_t first, uint64_t count);
} FusedLoop;

/* A component that the kernel touches. */
typedef struct FusedPool {
    uint32_t component;
    const Pool *pool; /* In the store at hand. */
    bool required;    /* By the aspect. If not, its rows are always listed. */
    /* Where in the frame its RowList is, and its list of bytes that are all ones where it is
     * present. Zero for one that isn't needed. */
    uint32_t rows_at;
    uint32_t present_at;
    /* In the batch at hand, a lane's row is `offset` plus its item here, or if that is NULL, plus
     * its own number. */
    const uint32_t *rows;
    int64_t offset;
} FusedPool;

typedef struct FusedField {
    uint32_t pool;
    uint32_t field;
    uint32_t cell_size;
    bool is_written;
    const Column *column; /* In the store at hand. */
} FusedField;

struct FusedKernel {
    const struct Code *code;
    FusedLoop loops[MOST_LOOPS];
    uint32_t loop_count;
    LoopFrame *frame;
    ARRAY(FusedPool) pools;
    ARRAY(FusedField) fields;
    uint32_t ids_at; /* As for a pool's lists. */
};

/* The loop for those pools, which is emitted if it is new. The last that there is room for lists
 * every pool, and so stands in for any. NULL if memory for code is refused. */
const FusedLoop *fused_loop_for(FusedKernel *kernel, uint64_t consecutive);

static inline bool fused_has_pool(uint64_t pools, uint32_t pool)
{
    return pool < 64 && (pools >> pool & 1);
}

static inline void *fused_frame_at(const FusedKernel *kernel, uint32_t offset)
{
    return (char *)kernel->frame + offset;
}

#endif
