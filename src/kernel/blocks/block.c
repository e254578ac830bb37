/* Chooses a block's lanes, loads their fields and commits their results. */
#include "kernel/blocks/block.h"

_Static_assert((int)LANE_GROUP <= (int)SPARE_CELLS,
               "loops read a whole group past a column's last row");

static bool columns_line_up(const Block *block, const Program *program, const Store *store)
{
    for (uint32_t i = 0; i < program->use_count; i++) {
        const ComponentUse *use = &program->uses[i];
        if (use->required && use->has_fields &&
            batch_first_row(&block->batch, &store->components[use->component]) == NOT_FOUND) {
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
    block->batch = batch_of_range(lowest_slot(cursor->next), highest_slot(word - 1));
    return block->active_count >= block->batch.count - block->batch.count / 8 &&
           columns_line_up(block, program, cursor->store);
}

/* An entity that has stopped matching keeps its lane, since it may match again by its turn. */
static void take_packed(Block *block, Cursor *cursor)
{
    block->batch = batch_take(cursor, block->slots, BLOCK_LANES, false);
    uint32_t count = block->batch.count;
    for (uint32_t i = 0; i < MASK_WORDS; i++) {
        uint32_t lanes = count > i * 64 ? count - i * 64 : 0;
        block->active.words[i] = lanes >= 64 ? ~(uint64_t)0 : ((uint64_t)1 << lanes) - 1;
    }
    block->words_end = cursor->next;
    block->active_count = count;
}

void block_take(Block *block, const Program *program, Cursor *cursor)
{
    ASSERT(cursor->bits == 0 && cursor->next != cursor->end);
    block->words = cursor->next;
    block->dense = take_dense(block, program, cursor);
    if (!block->dense) {
        take_packed(block, cursor);
    }
    cursor->next = block->words_end;
}

uint32_t block_lane(const Block *block, uint32_t slot)
{
    uint32_t lane = batch_lane(&block->batch, slot);
    return lane != NOT_FOUND && mask_has(&block->active, lane) ? lane : NOT_FOUND;
}

static void find_presence(const Block *block, ComponentUse *use, const Pool *pool)
{
    uint32_t shift = block->batch.first_slot % 64;
    use->present = (Mask){0};
    for (uint32_t i = 0; block->dense && i < MASK_WORDS; i++) {
        uint32_t index = block->batch.first_slot / 64 + i;
        uint64_t above = shift > 0 ? bitset_word(&pool->present, index + 1) << (64 - shift) : 0;
        use->present.words[i] =
            (bitset_word(&pool->present, index) >> shift | above) & block->active.words[i];
    }
    for (uint32_t lane = 0; !block->dense && pool->count > 0 && lane < block->batch.count; lane++) {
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
    const Batch *batch = &block->batch;
    if (!use->required) {
        use->rows.first = NOT_FOUND;
        EACH_LANE (lane, &use->present, 0, batch->count) {
            use->rows.listed[lane] = pool_row(pool, batch_slot(batch, lane));
        }
        return;
    }
    batch_find_rows(batch, pool, &use->rows);
    if (use->rows.first != NOT_FOUND) {
        pool_prefetch_row(pool, batch->last_slot + BLOCK_LANES);
        pool_prefetch_row(pool, batch->last_slot + BLOCK_LANES + 1);
    }
}

/* Visits each run of the mask's lanes within a range. */
#define EACH_RUN(start, stop, mask, first, end)                                                    \
    for (uint32_t start, (stop) = (first);                                                         \
         ((start) = mask_find((mask), true, (stop), (end))) < (end) &&                             \
         ((stop) = mask_find((mask), false, (start), (end)), true);)

static void load_field(const Block *block, const Program *program, const Store *store,
                       const FieldUse *field)
{
    const ComponentUse *use = &program->uses[field->use];
    const Column *column = &store->components[use->component].columns[field->field];
    const void *lanes = field->gathered;
    if (use->rows.first != NOT_FOUND) {
        lanes = column_cell(column, use->rows.first);
    } else {
        EACH_RUN (start, stop, use->required ? &block->active : &use->present, 0,
                  block->batch.count) {
            batch_gather(column, &use->rows, field->gathered, start, stop);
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
    for (uint32_t lane = 0; program->ids && lane < block->batch.count; lane++) {
        program->ids[lane] =
            (int64_t)entities_at(&store->entities, batch_slot(&block->batch, lane));
    }
}

static void commit_run(const Program *program, Store *store, const FieldUse *field, uint32_t first,
                       uint32_t end)
{
    const ComponentUse *use = &program->uses[field->use];
    const Pool *pool = &store->components[use->component];
    if (use->required) {
        batch_scatter(store, pool, field->field, &use->rows, field->result, first, end);
        return;
    }
    EACH_RUN (start, stop, &use->present, first, end) {
        batch_scatter(store, pool, field->field, &use->rows, field->result, start, stop);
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
