/* Takes batches from cursors, finds their rows and copies their cells. */
#include "ecs/batch.h"

#include <string.h>

Batch batch_take(Cursor *cursor, uint32_t *slots, uint32_t room, bool recheck)
{
    ASSERT(room >= 64);
    bool stale = recheck && cursor->structure_version != cursor->store->structure_version;
    uint32_t count = 0;
    while (count <= room - 64 && cursor_load_word(cursor)) {
        uint64_t bits = cursor->bits;
        uint32_t base = cursor->base;
        cursor->bits = 0;
        if (stale) {
            bits &= query_word(cursor->store, cursor->aspect, base / 64);
        }
        for (; bits != 0; bits &= bits - 1) {
            slots[count++] = base + ctz64(bits);
        }
    }
    if (count == 0) {
        return (Batch){0};
    }
    return (Batch){count, slots[0], slots[count - 1], slots};
}

uint32_t batch_lane(const Batch *batch, uint32_t slot)
{
    ASSERT(batch->count > 0);
    if (slot < batch->first_slot || slot > batch->last_slot) {
        return NOT_FOUND;
    }
    if (batch_is_range(batch)) {
        return slot - batch->first_slot;
    }
    uint32_t lane = 0;
    for (uint32_t end = batch->count - 1; lane < end;) {
        uint32_t middle = lane + (end - lane) / 2;
        if (batch->slots[middle] < slot) {
            lane = middle + 1;
        } else {
            end = middle;
        }
    }
    return batch->slots[lane] == slot ? lane : NOT_FOUND;
}

/* The first lane's row, if there are just `count` rows from that to the last lane's, all sorted. */
static uint32_t first_of_sorted_rows(const Batch *batch, const Pool *pool, uint32_t count)
{
    /* A pool with no gaps needs no look at its index, which has seldom stayed in the cache. */
    if (pool->rows == pool->sorted_rows &&
        pool->slots[pool->rows - 1] - pool->slots[0] < pool->rows) {
        bool fits = batch->last_slot - batch->first_slot == count - 1;
        return fits ? batch->first_slot - pool->slots[0] : NOT_FOUND;
    }
    uint32_t first = pool_row(pool, batch->first_slot);
    uint32_t last = pool_row(pool, batch->last_slot);
    return last < pool->sorted_rows && last - first == count - 1 ? first : NOT_FOUND;
}

/* Sorted rows between those of the first and the last slot are the batch's and no others, if there
 * are as many as lanes and no lane's row can be elsewhere. */
uint32_t batch_first_row(const Batch *batch, const Pool *pool)
{
    if (!batch_is_range(batch) && pool->rows != pool->sorted_rows) {
        return NOT_FOUND;
    }
    return first_of_sorted_rows(batch, pool, batch->count);
}

void batch_find_rows(const Batch *batch, const Pool *pool, BatchRows *rows)
{
    rows->first = batch_first_row(batch, pool);
    if (rows->first != NOT_FOUND) {
        return;
    }
    /* A copy, so that the loops needn't read it again after each store. */
    const Batch lanes = *batch;
    uint32_t *listed = rows->listed;
    uint32_t first = first_of_sorted_rows(batch, pool, lanes.last_slot - lanes.first_slot + 1);
    if (first != NOT_FOUND) {
        /* Every slot in between has a row too, so the index isn't needed. */
        for (uint32_t lane = 0; lane < lanes.count; lane++) {
            listed[lane] = lanes.slots[lane] - lanes.first_slot + first;
        }
        return;
    }
    for (uint32_t lane = 0; lane < lanes.count; lane++) {
        listed[lane] = pool_row(pool, batch_slot(&lanes, lane));
    }
}

#define MOVE_CELLS(Cell, to, to_index, from, from_index)                                           \
    for (uint32_t lane = first; lane < end; lane++) {                                              \
        ((Cell *)(to))[to_index] = ((const Cell *)(from))[from_index];                             \
    }

void batch_gather(const Column *column, const BatchRows *rows, void *lanes, uint32_t first,
                  uint32_t end)
{
    ASSERT(!kind_owns_memory(column->kind));
    const void *cells = column->cells;
    const uint32_t *listed = rows->listed;
    size_t size = column->cell_size;
    if (rows->first != NOT_FOUND) {
        memcpy((char *)lanes + first * size, column_cell(column, rows->first + first),
               (end - first) * size);
    } else if (size == sizeof(uint32_t)) {
        MOVE_CELLS(uint32_t, lanes, lane, cells, listed[lane])
    } else if (size == sizeof(uint64_t)) {
        MOVE_CELLS(uint64_t, lanes, lane, cells, listed[lane])
    } else {
        MOVE_CELLS(uint8_t, lanes, lane, cells, listed[lane])
    }
}

void batch_scatter(Store *store, const Pool *pool, uint32_t field, const BatchRows *rows,
                   const void *lanes, uint32_t first, uint32_t end)
{
    const Column *column = &pool->columns[field];
    ASSERT(!kind_owns_memory(column->kind));
    size_t size = column->cell_size;
    if (rows->first != NOT_FOUND) {
        store_note_rows(store, pool, field, rows->first + first, end - first);
        memcpy(column_cell(column, rows->first + first), (const char *)lanes + first * size,
               (end - first) * size);
        return;
    }
    void *cells = column->cells;
    const uint32_t *listed = rows->listed;
    for (uint32_t lane = first; lane < end; lane++) {
        store_note_rows(store, pool, field, listed[lane], 1);
    }
    if (size == sizeof(uint32_t)) {
        MOVE_CELLS(uint32_t, cells, listed[lane], lanes, lane)
    } else if (size == sizeof(uint64_t)) {
        MOVE_CELLS(uint64_t, cells, listed[lane], lanes, lane)
    } else {
        MOVE_CELLS(uint8_t, cells, listed[lane], lanes, lane)
    }
}
