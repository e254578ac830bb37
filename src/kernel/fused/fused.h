/* A kernel as one loop of AVX2 machine code, which takes four lanes at a time, keeps their values
 * in registers, and reads and writes columns in place. docs/internals/compiler.md describes how.
 *
 * It has the effects of visiting the matches one by one in slot order. It stops at a lane that
 * bails, with those before it committed, and goes on from the next after the caller has visited
 * that entity. Nothing computed is kept across a visit, so it needn't know what the visit wrote. */
#ifndef KERNEL_FUSED_FUSED_H
#define KERNEL_FUSED_FUSED_H

#include "ecs/cursor.h"
#include "kernel/graph.h"
#include "kernel/runner.h"

typedef struct FusedKernel FusedKernel;

bool fused_is_supported(void);

/* In the graph's arena, but for its machine code, which is made as it is needed. It borrows the
 * inputs, and marks those that it reads. */
FusedKernel *fused_build(const Graph *graph, Aspect aspect, KernelInput *inputs);

/* Frees the code. It takes NULL too. */
void fused_free(FusedKernel *kernel);

/* The cursor is left at the matches that the caller still has to visit, which there are if the
 * uniforms became unsuited, memory for code was refused, or too many lanes were bailing. */
void fused_run(FusedKernel *kernel, Store *store, Cursor *cursor, KernelRunner *runner);

#endif
