#include "kernel/block.h"

#include <string.h>

_Static_assert((int)LANE_GROUP <= (int)SPARE_CELLS,
               "loops read a whole group past a column's last row");

/* Whether the pool's rows from one slot's to another's are in slot order, and that many apart. */
static bool rows_span(const Pool *pool, uint32_t first_slot, uint32_t last_slot, uint32_t distance)
{
    uint32_t last_row = pool_row(pool, last_slot);
    return last_row < pool->sorted_rows && last_row - pool_row(pool, first_slot) == distance;
}

static bool columns_line_up(const Block *block, const Program *program, const Store *store)
{
    for (uint32_t i = 0; i < program->use_count; i++) {
        const ComponentUse *use = &program->uses[i];
        if (use->required && use->has_fields &&
            !rows_span(&store->components[use->component], block->first_slot, block->last_slot,
                       block->count - 1)) {
            return false;
        }
    }
    return true;
}

static uint32_t lowest_slot(const MatchWord *word)
{
    return word->index * 64 + ctz64(word->bits);
}

static uint32_t highest_slot(const MatchWord *word)
{
    return word->index * 64 + 63 - clz64(word->bits);
}

static uint32_t count_bits(uint64_t bits)
{
    return bits == ~(uint64_t)0 ? 64 : popcount64(bits);
}

/* Idle lanes cost a little computing and split the commit, so few are put up with. */
static bool take_dense(Block *block, const Program *program, const Cursor *cursor)
{
    const MatchWord *word = cursor->next;
    uint32_t base = word->index;
    uint32_t shift = ctz64(word->bits);
    block->active = (Mask){0};
    block->active_count = 0;
    for (; word < cursor->end && word->index - base < MASK_WORDS; word++) {
        uint32_t at = word->index - base;
        block->active.words[at] |= word->bits >> shift;
        if (at > 0 && shift > 0) {
            block->active.words[at - 1] |= word->bits << (64 - shift);
        }
        block->active_count += count_bits(word->bits);
    }
    block->words_end = word;
    block->last_slot = highest_slot(word - 1);
    block->count = block->last_slot - block->first_slot + 1;
    return block->active_count >= block->count - block->count / 8 &&
           columns_line_up(block, program, cursor->store);
}

static void take_packed(Block *block, const Cursor *cursor)
{
    const MatchWord *word = cursor->next;
    uint32_t count = 0;
    for (; word < cursor->end && count <= BLOCK_LANES - 64; word++) {
        uint32_t base = word->index * 64;
        for (uint64_t bits = word->bits; bits != 0; bits &= bits - 1) {
            block->slots[count++] = base + ctz64(bits);
        }
    }
    for (uint32_t i = 0; i < MASK_WORDS; i++) {
        uint32_t lanes = count > i * 64 ? count - i * 64 : 0;
        block->active.words[i] = lanes >= 64 ? ~(uint64_t)0 : ((uint64_t)1 << lanes) - 1;
    }
    block->words_end = word;
    block->count = block->active_count = count;
    block->last_slot = highest_slot(word - 1);
}

void block_take(Block *block, const Program *program, Cursor *cursor)
{
    block->words = cursor->next;
    block->first_slot = lowest_slot(cursor->next);
    block->dense = take_dense(block, program, cursor);
    if (!block->dense) {
        take_packed(block, cursor);
    }
    cursor->next = block->words_end;
}

uint32_t block_lane(const Block *block, uint32_t slot)
{
    if (slot < block->first_slot || slot > block->last_slot) {
        return NOT_FOUND;
    }
    uint32_t lane = block->dense ? slot - block->first_slot : 0;
    for (uint32_t end = block->count; !block->dense && lane < end;) {
        uint32_t middle = lane + (end - lane) / 2;
        if (block->slots[middle] < slot) {
            lane = middle + 1;
        } else {
            end = middle;
        }
    }
    return block_slot(block, lane) == slot && mask_has(&block->active, lane) ? lane : NOT_FOUND;
}

static void find_presence(const Block *block, ComponentUse *use, const Pool *pool)
{
    uint32_t shift = block->first_slot % 64;
    use->present = (Mask){0};
    for (uint32_t i = 0; block->dense && i < MASK_WORDS; i++) {
        uint32_t index = block->first_slot / 64 + i;
        uint64_t above = shift > 0 ? bitset_word(&pool->present, index + 1) << (64 - shift) : 0;
        use->present.words[i] =
            (bitset_word(&pool->present, index) >> shift | above) & block->active.words[i];
    }
    for (uint32_t lane = 0; !block->dense && pool->count > 0 && lane < block->count; lane++) {
        use->present.words[lane / 64] |= (uint64_t)pool_has(pool, block->slots[lane])
                                         << (lane % 64);
    }
}

#define EACH_LANE(lane, mask, first, end)                                                          \
    for (uint32_t lane = mask_find((mask), true, (first), (end)); (lane) < (end);                  \
         (lane) = mask_find((mask), true, (lane) + 1, (end)))

/* A match has a row in each required pool for the rest of the tick, if only a hole. */
static void find_rows(const Block *block, ComponentUse *use, const Pool *pool)
{
    uint32_t count = block->count;
    uint32_t *rows = use->rows;
    use->first_row = NOT_FOUND;
    if (!use->required) {
        EACH_LANE (lane, &use->present, 0, count) {
            rows[lane] = pool_row(pool, block_slot(block, lane));
        }
    } else if (block->dense || (pool->rows == pool->sorted_rows &&
                                rows_span(pool, block->first_slot, block->last_slot, count - 1))) {
        use->first_row = pool_row(pool, block->first_slot);
        pool_prefetch_row(pool, block->last_slot + BLOCK_LANES);
        pool_prefetch_row(pool, block->last_slot + BLOCK_LANES + 1);
    } else if (rows_span(pool, block->first_slot, block->last_slot,
                         block->last_slot - block->first_slot)) {
        uint32_t offset = pool_row(pool, block->first_slot) - block->first_slot;
        for (uint32_t lane = 0; lane < count; lane++) {
            rows[lane] = block->slots[lane] + offset;
        }
    } else {
        for (uint32_t lane = 0; lane < count; lane++) {
            rows[lane] = pool_row(pool, block->slots[lane]);
        }
    }
}

#define MOVE_CELLS(Cell, to, to_index, from, from_index)                                           \
    for (uint32_t lane = first; lane < end; lane++) {                                              \
        ((Cell *)(to))[to_index] = ((const Cell *)(from))[from_index];                             \
    }

static void gather(void *lanes, const Column *column, const uint32_t *rows, uint32_t first,
                   uint32_t end)
{
    const void *cells = column->cells;
    if (column->cell_size == sizeof(uint32_t)) {
        MOVE_CELLS(uint32_t, lanes, lane, cells, rows[lane])
    } else if (column->cell_size == sizeof(uint64_t)) {
        MOVE_CELLS(uint64_t, lanes, lane, cells, rows[lane])
    } else {
        MOVE_CELLS(uint8_t, lanes, lane, cells, rows[lane])
    }
}

static void scatter(const void *lanes, Store *store, const Pool *pool, uint32_t field,
                    const uint32_t *rows, uint32_t first, uint32_t end)
{
    const Column *column = &pool->columns[field];
    for (uint32_t lane = first; lane < end; lane++) {
        store_note_rows(store, pool, field, rows[lane], 1);
    }
    void *cells = column->cells;
    if (column->cell_size == sizeof(uint32_t)) {
        MOVE_CELLS(uint32_t, cells, rows[lane], lanes, lane)
    } else if (column->cell_size == sizeof(uint64_t)) {
        MOVE_CELLS(uint64_t, cells, rows[lane], lanes, lane)
    } else {
        MOVE_CELLS(uint8_t, cells, rows[lane], lanes, lane)
    }
}

/* Visits each run of the mask's lanes within a range. */
#define EACH_RUN(start, stop, mask, first, end)                                                    \
    for (uint32_t start, (stop) = (first);                                                         \
         ((start) = mask_find((mask), true, (stop), (end))) < (end) &&                             \
         ((stop) = mask_find((mask), false, (start), (end)), true);)

static const Column *column_of(const Program *program, const Store *store, const FieldUse *field)
{
    return &store->components[program->uses[field->use].component].columns[field->field];
}

static void load_field(const Block *block, const Program *program, const Store *store,
                       const FieldUse *field)
{
    const ComponentUse *use = &program->uses[field->use];
    const Column *column = column_of(program, store, field);
    const void *lanes = field->gathered;
    if (use->first_row != NOT_FOUND) {
        lanes = (const char *)column->cells + (size_t)use->first_row * column->cell_size;
    } else {
        EACH_RUN (start, stop, use->required ? &block->active : &use->present, 0, block->count) {
            gather(field->gathered, column, use->rows, start, stop);
        }
    }
    for (uint32_t i = 0; i < field->operands.count; i++) {
        field->operands.items[i]->lanes = lanes;
    }
}

void block_load(const Block *block, Program *program, const Store *store)
{
    for (uint32_t i = 0; i < program->use_count; i++) {
        ComponentUse *use = &program->uses[i];
        if (!use->required) {
            find_presence(block, use, &store->components[use->component]);
        }
        if (use->has_fields) {
            find_rows(block, use, &store->components[use->component]);
        }
    }
    for (uint32_t i = 0; i < program->fields.count; i++) {
        if (program->fields.items[i].gathered) {
            load_field(block, program, store, &program->fields.items[i]);
        }
    }
    for (uint32_t lane = 0; program->ids && lane < block->count; lane++) {
        program->ids[lane] = (int64_t)entities_at(&store->entities, block_slot(block, lane));
    }
}

static void commit_run(const Program *program, Store *store, const FieldUse *field, uint32_t first,
                       uint32_t end)
{
    const ComponentUse *use = &program->uses[field->use];
    const Column *column = column_of(program, store, field);
    const Pool *pool = &store->components[use->component];
    size_t size = column->cell_size;
    if (!use->required) {
        EACH_RUN (start, stop, &use->present, first, end) {
            scatter(field->result, store, pool, field->field, use->rows, start, stop);
        }
    } else if (use->first_row == NOT_FOUND) {
        scatter(field->result, store, pool, field->field, use->rows, first, end);
    } else {
        memcpy((char *)column->cells + (use->first_row + first) * size,
               (const char *)field->result + first * size, (end - first) * size);
        store_note_rows(store, pool, field->field, use->first_row + first, end - first);
    }
}

void block_commit(const Block *block, const Program *program, Store *store, uint32_t first,
                  uint32_t end)
{
    EACH_RUN (start, stop, &block->active, first, end) {
        for (uint32_t i = 0; i < program->fields.count; i++) {
            if (program->fields.items[i].result) {
                commit_run(program, store, &program->fields.items[i], start, stop);
            }
        }
    }
}
