/* What a fused kernel's machine code and the C that drives it share. */
#ifndef KERNEL_FUSED_KERNEL_H
#define KERNEL_FUSED_KERNEL_H

#include "ecs/batch.h"
#include "kernel/fused/fused.h"
#include "x64/code_space.h"
#include "x64/vex.h"

enum {
    VECTOR_LANES = 4,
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
    Value nowhere; /* The spare cell of a column that has no cells yet. */
    void *cells[]; /* For each field: the first lane's cell, or with listed rows the column's. */
} LoopFrame;

/* What the code calls, for the lanes whose bits are set. */
typedef void (*LaneFunction)(LoopFrame *frame, unsigned function, unsigned lanes);

/* Returns how many lanes it committed. If that is under `count`, the next one bails. */
typedef uint32_t (*FusedLoop)(LoopFrame *frame, uint64_t count);

/* A component that the kernel touches. */
typedef struct FusedPool {
    uint32_t component;
    bool required;       /* By the aspect. If not, its rows are always listed. */
    uint32_t rows_at;    /* Where in the frame its lists are: of rows, and of bytes that are all */
    uint32_t present_at; /* ones where it is present. Zero for one that isn't needed. */
    BatchRows rows;
} FusedPool;

typedef struct FusedField {
    uint32_t pool;
    uint32_t field;
    uint32_t cell_size;
    bool is_written;
} FusedField;

struct FusedKernel {
    CodeSpace space;
    void (*prologue)(LoopFrame *frame); /* Computes the uniform vectors from the inputs. */
    FusedLoop dense;                    /* For lanes whose rows are consecutive in every pool. */
    FusedLoop listed;
    LoopFrame *frame;
    ARRAY(FusedPool) pools;
    ARRAY(FusedField) fields;
    uint32_t ids_at; /* As for a pool's lists. */
};

static inline void *fused_frame_at(const FusedKernel *kernel, uint32_t offset)
{
    return (char *)kernel->frame + offset;
}

#endif
