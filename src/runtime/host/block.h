/* The cells that a C system has in hand. Where a block's rows lie side by side it is lent the
 * pool's own cells, and elsewhere a copy that is written back. The system can't tell which: the
 * entity calls keep a copy and its pool in step, and a pool that is about to grow first moves out
 * and leaves the lent cells behind as the copy. */
#ifndef RUNTIME_HOST_BLOCK_H
#define RUNTIME_HOST_BLOCK_H

#include "ecs/batch.h"

enum {
    HOST_LANES = 2048
};

typedef struct HostColumn {
    uint32_t component;
    uint32_t field;
    void *room; /* For a copy: HOST_LANES cells. */
    BatchRows rows;
    bool lent;
    void *left_behind; /* By the pool, for the block to free. */
} HostColumn;

typedef struct HostBlock {
    Store *store;
    HostColumn *columns; /* Those that are written come first. */
    void **cells;        /* For each column. */
    uint32_t column_count;
    uint32_t write_count;
    Batch batch;
    /* With `order_by` the batch's slots don't ascend, so this has each one's lane. It must have
     * room for every slot of the cursor. Otherwise it has none. */
    ARRAY(uint32_t) lanes;
    bool lends;                 /* Off for the rest of a turn in which a pool has had to move. */
    const HostColumn *invalid;  /* An enum or an entity column that was given what it can't hold. */
    uint32_t slots[HOST_LANES]; /* Room for the batch's. */
} HostBlock;

/* Takes the next of the cursor's entities that still match. False when there are none. */
bool host_block_take(HostBlock *block, Cursor *cursor);

/* Leaves the pools with what was written, made valid. */
void host_block_finish(HostBlock *block);

/* Call the first before looking at or changing an entity, and the second after changing it. They
 * do nothing if it isn't in the block. */
void host_block_put(HostBlock *block, uint32_t slot);
void host_block_fetch(const HostBlock *block, uint32_t slot);
void host_block_put_all(HostBlock *block);
void host_block_fetch_all(const HostBlock *block);

/* Call before adding up to that many rows to any pool. False when memory ran out. */
bool host_block_expect_rows(HostBlock *block, uint64_t rows);

#endif
