/* Entities that are worked on together, one to a lane in ascending slot order, and the moving of
 * their fields between pools and arrays of lanes. Kernels and C systems both work on these. */
#ifndef ECS_BATCH_H
#define ECS_BATCH_H

#include "ecs/cursor.h"

typedef struct Batch {
    uint32_t count;
    uint32_t first_slot;
    uint32_t last_slot;
    const uint32_t *slots; /* Not needed if they are consecutive. */
} Batch;

/* Where a batch's lanes are in one pool. Rows keep their numbers for the rest of the tick. */
typedef struct BatchRows {
    uint32_t first;   /* NOT_FOUND unless they are consecutive. */
    uint32_t *listed; /* Otherwise, each lane's. Its owner provides the room. */
} BatchRows;

static inline Batch batch_of_range(uint32_t first_slot, uint32_t last_slot)
{
    return (Batch){last_slot - first_slot + 1, first_slot, last_slot, NULL};
}

/* Takes whole words of the cursor's matches while `slots` is sure to have room. With `recheck` it
 * leaves out those that have stopped matching. The count is zero at the end. */
Batch batch_take(Cursor *cursor, uint32_t *slots, uint32_t room, bool recheck);

static inline bool batch_is_range(const Batch *batch)
{
    return batch->last_slot - batch->first_slot < batch->count;
}

static inline uint32_t batch_slot(const Batch *batch, uint32_t lane)
{
    ASSERT(lane < batch->count);
    return batch_is_range(batch) ? batch->first_slot + lane : batch->slots[lane];
}

/* NOT_FOUND if the slot has none. */
uint32_t batch_lane(const Batch *batch, uint32_t slot);

/* The first lane's row if the others follow it, and else NOT_FOUND. The first and the last lane
 * must have a row, if only a hole. So must the others, unless the batch is a range. */
uint32_t batch_first_row(const Batch *batch, const Pool *pool);

/* Every lane must have a row, if only a hole. */
void batch_find_rows(const Batch *batch, const Pool *pool, BatchRows *rows);

/* These copy the lanes from `first` up to `end`, of a field whose values own nothing. */
void batch_gather(const Column *column, const BatchRows *rows, void *lanes, uint32_t first,
                  uint32_t end);
void batch_scatter(Store *store, const Pool *pool, uint32_t field, const BatchRows *rows,
                   const void *lanes, uint32_t first, uint32_t end);

#endif
