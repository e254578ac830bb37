/* Tells a fused loop, through its frame, where a batch's lanes are. */
#ifndef KERNEL_FUSED_LANES_H
#define KERNEL_FUSED_LANES_H

#include "kernel/fused/kernel.h"

/* These come in this order. The first is for a whole turn, and the next two for a batch. */
void lanes_bind(FusedKernel *kernel, const Store *store);

/* The pools in which the batch's rows are consecutive. */
uint64_t lanes_find_consecutive(FusedKernel *kernel, const Batch *batch);

/* For a loop that takes those pools, or fewer, as consecutive. If the batch lists its slots, the
 * last must be followed by a vector's worth of copies of any. False if that loop needs no lists. */
bool lanes_list(FusedKernel *kernel, const Store *store, const Batch *batch, uint64_t consecutive);

/* Must follow any visit, which may have moved a column. */
void lanes_find_cells(const FusedKernel *kernel);

/* Tells the store that the lanes from `first` up to `end` were committed. */
void lanes_note_writes(const FusedKernel *kernel, Store *store, uint32_t first, uint32_t end);

#endif
