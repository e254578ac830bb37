/* Tells a fused loop, through its frame, where a batch's lanes are. */
#ifndef KERNEL_FUSED_LANES_H
#define KERNEL_FUSED_LANES_H

#include "kernel/fused/kernel.h"

/* The pools in which the batch's rows are consecutive. It comes before the next two. */
uint64_t lanes_find_consecutive(FusedKernel *kernel, const Store *store, const Batch *batch);

/* For a loop that takes those pools, or fewer, as consecutive. If the batch lists its slots, the
 * last must be followed by a vector's worth of copies of any. */
void lanes_prepare(FusedKernel *kernel, const Store *store, const Batch *batch,
                   uint64_t consecutive);

/* Tells the store that the first `count` lanes were committed. */
void lanes_note_writes(const FusedKernel *kernel, Store *store, uint32_t count);

#endif
