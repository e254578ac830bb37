#include "runtime/host/block.h"

#include "runtime/host/validate_columns.h"

#include <string.h>

enum {
    BLOCK_WORDS = HOST_LANES / 64,
    SHORTEST_RUN = 128,
};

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

/* False at the end. */
static bool load_word(Cursor *cursor)
{
    if (cursor->bits == 0 && cursor->next < cursor->end) {
        cursor->bits = cursor->next->bits;
        cursor->base = cursor->next++->index * 64;
    }
    return cursor->bits != 0;
}

/* Whether the words after the cursor's own are full, as far as a block reaches. */
static bool fills_block(const Cursor *cursor)
{
    const MatchWord *words = cursor->next;
    if (cursor->end - words < BLOCK_WORDS - 1 ||
        words[BLOCK_WORDS - 2].index != cursor->base / 64 + BLOCK_WORDS - 1) {
        return false;
    }
    uint64_t common = UINT64_MAX;
    for (size_t i = 0; i < BLOCK_WORDS - 1; i++) {
        common &= words[i].bits;
    }
    return common == UINT64_MAX;
}

/* The usual block: a long run of slots, which need no listing. */
static bool take_unbroken(HostBlock *block, Cursor *cursor)
{
    Cursor ahead = *cursor;
    if (ahead.structure_version != ahead.store->structure_version || !load_word(&ahead) ||
        (ahead.bits | (ahead.bits - 1)) != UINT64_MAX) {
        return false;
    }
    uint32_t first = ahead.base + ctz64(ahead.bits);
    uint32_t end = ahead.base + 64;
    if (fills_block(&ahead)) {
        ahead.next += BLOCK_WORDS - 1;
        end = ahead.base + HOST_LANES;
    }
    for (; end + 64 <= first + HOST_LANES && ahead.next < ahead.end &&
           ahead.next->bits == UINT64_MAX && ahead.next->index * 64 == end;
         ahead.next++) {
        end += 64;
    }
    /* Going on into the next word fills the block, so that the next starts as well aligned. */
    ahead.bits = 0;
    if (load_word(&ahead) && ahead.base == end) {
        uint32_t room = first + HOST_LANES - end;
        uint32_t run = ctz64(~ahead.bits | (uint64_t)1 << (room < 63 ? room : 63));
        ahead.bits &= UINT64_MAX << run;
        end += run;
    }
    if (end - first < SHORTEST_RUN) {
        return false;
    }
    block->first_slot = first;
    block->last_slot = end - 1;
    block->count = end - first;
    *cursor = ahead;
    return true;
}

static bool take_listed(HostBlock *block, Cursor *cursor)
{
    uint32_t count = 0;
    for (; count <= HOST_LANES - 64 && load_word(cursor); cursor->bits = 0) {
        uint64_t bits = cursor->bits;
        if (cursor->structure_version != cursor->store->structure_version) {
            bits &= query_word(cursor->store, cursor->aspect, cursor->base / 64);
        }
        for (uint32_t base = cursor->base; bits != 0; bits &= bits - 1) {
            block->slots[count++] = base + ctz64(bits);
        }
    }
    block->count = count;
    block->first_slot = block->slots[0];
    block->last_slot = block->slots[count > 0 ? count - 1 : 0];
    return count > 0;
}

/* The first lane's row if the others follow it, and else NOT_FOUND. Sorted rows between those of
 * the first and the last slot are the block's and no others, if there are as many as lanes and no
 * lane's row can be elsewhere. */
static uint32_t first_row_in_line(const HostBlock *block, const Pool *pool)
{
    bool unbroken = block->last_slot - block->first_slot < block->count;
    bool sorted = pool->rows == pool->sorted_rows;
    /* A pool with no gaps needs no look at its index, which has seldom stayed in the cache. */
    if (sorted && pool->slots[pool->rows - 1] - pool->slots[0] < pool->rows) {
        return unbroken ? block->first_slot - pool->slots[0] : NOT_FOUND;
    }
    uint32_t first = pool_row(pool, block->first_slot);
    uint32_t last = pool_row(pool, block->last_slot);
    return last < pool->sorted_rows && last - first == block->count - 1 && (unbroken || sorted)
               ? first
               : NOT_FOUND;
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
    if (!take_unbroken(block, cursor) && !take_listed(block, cursor)) {
        return false;
    }
    uint32_t row = NOT_FOUND;
    for (uint32_t i = 0; i < block->column_count; i++) {
        const Column *column = column_of(block, i);
        if (block->lends &&
            (i == 0 || block->columns[i].component != block->columns[i - 1].component)) {
            row = first_row_in_line(block, pool_of(block, i));
        }
        block->columns[i].lent = row != NOT_FOUND;
        block->cells[i] =
            block->columns[i].lent ? cell_at(column->cells, column, row) : block->columns[i].room;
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
            block->invalid = &block->columns[i];
        }
        copy_lanes(block, i, first, end, true);
        const Pool *pool = pool_of(block, i);
        for (uint32_t lane = first; lane < end; lane++) {
            store_note_rows(block->store, pool, block->columns[i].field,
                            pool_row(pool, host_block_slot(block, lane)), 1);
        }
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
        block->columns[i].left_behind =
            pool_move_column(pool, block->store->memory, column_of(block, i));
        if (!block->columns[i].left_behind) {
            return false;
        }
        block->columns[i].lent = block->lends = false;
    }
    return true;
}
