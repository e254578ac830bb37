#include "runtime/host_block.h"

#include "runtime/cells.h"

#include <string.h>

static Pool *pool_of(const HostBlock *block, uint32_t index)
{
    return &block->store->components[block->columns[index].component];
}

static Column *column_of(const HostBlock *block, uint32_t index)
{
    return &pool_of(block, index)->columns[block->columns[index].field];
}

static void *cell_at(void *cells, const Column *column, uint32_t index)
{
    return (char *)cells + (size_t)index * column->cell_size;
}

static uint64_t still_matching(const Cursor *cursor, const MatchWord *word)
{
    return cursor->shape_version == cursor->store->shape_version
               ? word->bits
               : word->bits & query_word(cursor->store, cursor->aspect, word->index);
}

/* The usual block: every slot of some words in a row. Slot 0 is no entity's, so a word may lack its
 * first bits. */
static bool take_unbroken(HostBlock *block, Cursor *cursor)
{
    const uint32_t words = HOST_LANES / 64;
    const MatchWord *first = cursor->next;
    if (cursor->shape_version != cursor->store->shape_version || cursor->end - first < words ||
        first[words - 1].index - first->index != words - 1) {
        return false;
    }
    uint64_t common = first->bits | (first->bits - 1);
    for (uint32_t i = 1; i < words; i++) {
        common &= first[i].bits;
    }
    if (common != ~(uint64_t)0) {
        return false;
    }
    block->first_slot = first->index * 64 + (uint32_t)__builtin_ctzll(first->bits);
    block->last_slot = first->index * 64 + HOST_LANES - 1;
    block->count = block->last_slot - block->first_slot + 1;
    cursor->next += words;
    return true;
}

static bool take_listed(HostBlock *block, Cursor *cursor)
{
    uint32_t count = 0;
    for (; cursor->next < cursor->end && count <= HOST_LANES - 64; cursor->next++) {
        uint32_t base = cursor->next->index * 64;
        for (uint64_t bits = still_matching(cursor, cursor->next); bits != 0; bits &= bits - 1) {
            block->slots[count++] = base + (uint32_t)__builtin_ctzll(bits);
        }
    }
    block->count = count;
    block->first_slot = block->slots[0];
    block->last_slot = block->slots[count > 0 ? count - 1 : 0];
    return count > 0;
}

/* Sorted rows between those of the first and the last slot are the block's and no others, if there
 * are as many as lanes and no lane's row can be elsewhere. */
static bool rows_line_up(const HostBlock *block, const Pool *pool)
{
    uint32_t last_row = pool_row(pool, block->last_slot);
    return last_row < pool->sorted_rows &&
           last_row - pool_row(pool, block->first_slot) == block->count - 1 &&
           (block->last_slot - block->first_slot < block->count || pool->rows == pool->sorted_rows);
}

/* An entity that has lost the component keeps its row, as a hole, for the rest of the tick. */
static inline void copy_cells(const HostBlock *block, uint32_t index, uint32_t first, uint32_t end,
                              bool to_pool, size_t size)
{
    const Pool *pool = pool_of(block, index);
    char *rows = column_of(block, index)->cells;
    char *lanes = block->cells[index];
    for (uint32_t lane = first; lane < end; lane++) {
        char *in_pool = rows + pool_row(pool, host_block_slot(block, lane)) * size;
        char *in_block = lanes + lane * size;
        memcpy(to_pool ? in_pool : in_block, to_pool ? in_block : in_pool, size);
    }
}

/* Each size gets a loop of its own. */
static inline void copy_lanes(const HostBlock *block, uint32_t index, uint32_t first, uint32_t end,
                              bool to_pool)
{
    if (block->columns[index].lent) {
        return;
    }
    switch (column_of(block, index)->cell_size) {
    case sizeof(uint32_t):
        copy_cells(block, index, first, end, to_pool, sizeof(uint32_t));
        break;
    case sizeof(uint64_t):
        copy_cells(block, index, first, end, to_pool, sizeof(uint64_t));
        break;
    default:
        copy_cells(block, index, first, end, to_pool, 1);
        break;
    }
}

bool host_block_take(HostBlock *block, Cursor *cursor)
{
    if (cursor->next == cursor->end ||
        !(take_unbroken(block, cursor) || take_listed(block, cursor))) {
        return false;
    }
    for (uint32_t i = 0; i < block->column_count; i++) {
        const Pool *pool = pool_of(block, i);
        const Column *column = column_of(block, i);
        block->columns[i].lent = block->lends && rows_line_up(block, pool);
        block->cells[i] = block->columns[i].lent
                              ? cell_at(column->cells, column, pool_row(pool, block->first_slot))
                              : block->columns[i].room;
        copy_lanes(block, i, 0, block->count, false);
    }
    return true;
}

static void put_lanes(HostBlock *block, uint32_t first, uint32_t end)
{
    for (uint32_t i = 0; i < block->write_count; i++) {
        const Column *column = column_of(block, i);
        if (!cells_make_valid(column->type, cell_at(block->cells[i], column, first), end - first,
                              &block->store->entities)) {
            block->unfit = &block->columns[i];
        }
        copy_lanes(block, i, first, end, true);
    }
}

void host_block_finish(HostBlock *block)
{
    put_lanes(block, 0, block->count);
    for (uint32_t i = 0; !block->lends && i < block->column_count; i++) {
        mem_free(block->columns[i].left_behind);
        block->columns[i].left_behind = NULL;
    }
}

static uint32_t lane_of(const HostBlock *block, uint32_t slot)
{
    if (slot < block->first_slot || slot > block->last_slot) {
        return NOT_FOUND;
    }
    uint32_t lane = 0;
    for (uint32_t end = block->count - 1; lane < end;) {
        uint32_t middle = lane + (end - lane) / 2;
        if (host_block_slot(block, middle) < slot) {
            lane = middle + 1;
        } else {
            end = middle;
        }
    }
    return host_block_slot(block, lane) == slot ? lane : NOT_FOUND;
}

void host_block_put(HostBlock *block, uint32_t slot)
{
    uint32_t lane = lane_of(block, slot);
    if (lane != NOT_FOUND) {
        put_lanes(block, lane, lane + 1);
    }
}

void host_block_fetch(const HostBlock *block, uint32_t slot)
{
    uint32_t lane = lane_of(block, slot);
    for (uint32_t i = 0; lane != NOT_FOUND && i < block->column_count; i++) {
        copy_lanes(block, i, lane, lane + 1, false);
    }
}

bool host_block_expect_rows(HostBlock *block, uint64_t rows)
{
    for (uint32_t i = 0; i < block->column_count; i++) {
        const Pool *pool = pool_of(block, i);
        if (!block->columns[i].lent || pool->rows + rows <= pool->capacity) {
            continue;
        }
        Column *column = column_of(block, i);
        void *moved = mem_duplicate(block->store->memory, column->cells,
                                    ((size_t)pool->capacity + SPARE_CELLS) * column->cell_size);
        if (!moved) {
            return false;
        }
        block->columns[i].left_behind = column->cells;
        block->columns[i].lent = block->lends = false;
        column->cells = moved;
    }
    return true;
}
