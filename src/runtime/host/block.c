/* Lends or copies a C system's columns, and writes them back. */
#include "runtime/host/block.h"

#include "runtime/host/validate_columns.h"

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
    if (ahead.structure_version != ahead.store->structure_version || !cursor_load_word(&ahead) ||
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
    if (cursor_load_word(&ahead) && ahead.base == end) {
        uint32_t room = first + HOST_LANES - end;
        uint32_t run = ctz64(~ahead.bits | (uint64_t)1 << (room < 63 ? room : 63));
        ahead.bits &= UINT64_MAX << run;
        end += run;
    }
    if (end - first < SHORTEST_RUN) {
        return false;
    }
    block->batch = batch_of_range(first, end - 1);
    *cursor = ahead;
    return true;
}

/* The batch has the widest bounds, so that nothing takes it for a range. */
static void take_in_order(HostBlock *block, const Cursor *cursor)
{
    Sequence *sequence = cursor->sequence;
    uint32_t count = 0;
    while (count < HOST_LANES && sequence->passed < sequence->count) {
        uint32_t slot = sequence->slots[sequence->passed++];
        if (cursor_still_matches(cursor, slot)) {
            block->lanes.items[slot] = count;
            block->slots[count++] = slot;
        }
    }
    block->batch = (Batch){count, 0, UINT32_MAX, block->slots};
}

static bool is_ordered(const HostBlock *block)
{
    return block->lanes.capacity > 0;
}

/* NOT_FOUND if the slot has none. Earlier blocks have left their lanes behind. */
static uint32_t lane_of(const HostBlock *block, uint32_t slot)
{
    if (!is_ordered(block)) {
        return batch_lane(&block->batch, slot);
    }
    uint32_t lane = slot < block->lanes.capacity ? block->lanes.items[slot] : NOT_FOUND;
    return lane < block->batch.count && block->slots[lane] == slot ? lane : NOT_FOUND;
}

static void find_rows(const HostBlock *block, const Pool *pool, BatchRows *rows)
{
    if (!is_ordered(block)) {
        batch_find_rows(&block->batch, pool, rows);
        return;
    }
    rows->first = NOT_FOUND;
    for (uint32_t lane = 0; lane < block->batch.count; lane++) {
        rows->listed[lane] = pool_row(pool, block->slots[lane]);
    }
}

/* Neighbouring columns of one component share the first one's rows. */
static const BatchRows *rows_of(const HostBlock *block, uint32_t index)
{
    while (index > 0 && block->columns[index - 1].component == block->columns[index].component) {
        index--;
    }
    return &block->columns[index].rows;
}

static void fetch_lanes(const HostBlock *block, uint32_t first, uint32_t end)
{
    for (uint32_t i = 0; i < block->column_count; i++) {
        if (!block->columns[i].lent) {
            batch_gather(column_of(block, i), rows_of(block, i), block->cells[i], first, end);
        }
    }
}

bool host_block_take(HostBlock *block, Cursor *cursor)
{
    if (is_ordered(block)) {
        take_in_order(block, cursor);
    } else if (!take_unbroken(block, cursor)) {
        block->batch = batch_take(cursor, block->slots, HOST_LANES, true);
    }
    if (block->batch.count == 0) {
        return false;
    }
    for (uint32_t i = 0; i < block->column_count; i++) {
        HostColumn *column = &block->columns[i];
        const BatchRows *rows = rows_of(block, i);
        if (rows == &column->rows) {
            find_rows(block, pool_of(block, i), &column->rows);
        }
        column->lent = block->lends && rows->first != NOT_FOUND;
        block->cells[i] =
            column->lent ? column_cell(column_of(block, i), rows->first) : column->room;
    }
    fetch_lanes(block, 0, block->batch.count);
    return true;
}

/* An entity that has lost the component keeps its row, as a hole, for the rest of the tick. */
static void put_lanes(HostBlock *block, uint32_t first, uint32_t end)
{
    for (uint32_t i = 0; i < block->write_count; i++) {
        const Pool *pool = pool_of(block, i);
        const BatchRows *rows = rows_of(block, i);
        uint32_t field = block->columns[i].field;
        const Column *column = &pool->columns[field];
        char *cells = (char *)block->cells[i] + (size_t)first * column->cell_size;
        if (!validate_column_cells(column->type, cells, end - first, &block->store->entities)) {
            block->invalid = &block->columns[i];
        }
        if (block->columns[i].lent) {
            store_note_rows(block->store, pool, field, rows->first + first, end - first);
        } else {
            batch_scatter(block->store, pool, field, rows, block->cells[i], first, end);
        }
    }
}

void host_block_finish(HostBlock *block)
{
    put_lanes(block, 0, block->batch.count);
    for (uint32_t i = 0; !block->lends && i < block->column_count; i++) {
        mem_free(block->columns[i].left_behind);
        block->columns[i].left_behind = NULL;
    }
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
    if (lane != NOT_FOUND) {
        fetch_lanes(block, lane, lane + 1);
    }
}

void host_block_put_all(HostBlock *block)
{
    put_lanes(block, 0, block->batch.count);
}

void host_block_fetch_all(const HostBlock *block)
{
    fetch_lanes(block, 0, block->batch.count);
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
