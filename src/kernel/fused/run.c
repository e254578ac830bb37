/* Feeds a fused loop with batches of matches, and has the lanes that bail visited. */
#include "kernel/fused/kernel.h"

#include <string.h>

enum {
    LEAST_ROOM = 64,
    SHORTEST_RANGE = 32, /* Fewer consecutive slots don't repay a start of the loop. */
    FREE_BAILS = 16,
};

_Static_assert((int)VECTOR_LANES <= (int)SPARE_CELLS,
               "the loop reads a whole vector past a column's last row");

typedef struct Run {
    FusedKernel *kernel;
    Store *store;
    Cursor *cursor;
    KernelRunner *runner;
    /* For the next batch. A bail wastes what was prepared beyond it, so this starts small again. */
    uint32_t room;
    bool took_range;
    uint32_t slots[BATCH_LANES];
} Run;

/* Those of a word's matches that still are. */
static uint64_t still_matching(const Cursor *cursor, uint32_t index, uint64_t bits)
{
    if (cursor->structure_version == cursor->store->structure_version) {
        return bits;
    }
    return bits & query_word(cursor->store, cursor->aspect, index);
}

static uint32_t trailing_ones(uint64_t bits)
{
    return bits == UINT64_MAX ? 64 : ctz64(~bits);
}

/* The consecutive slots that the matches start with. The cursor's word must be loaded. */
static Batch leading_range(const Cursor *cursor, uint32_t room)
{
    uint64_t bits = still_matching(cursor, cursor->base / 64, cursor->bits);
    if (bits == 0) {
        return (Batch){0};
    }
    uint32_t first = cursor->base + ctz64(bits);
    uint32_t end = first + trailing_ones(bits >> first % 64);
    for (const MatchWord *word = cursor->next;
         end - first < room && word < cursor->end && word->index * 64 == end; word++) {
        end += trailing_ones(still_matching(cursor, word->index, word->bits));
    }
    return batch_of_range(first, (end - first < room ? end : first + room) - 1);
}

/* The cursor stays where it is, since the batch may be cut short. The count is zero at the end. */
static Batch next_batch(Run *run)
{
    if (!cursor_load_word(run->cursor)) {
        return (Batch){0};
    }
    Batch range = leading_range(run->cursor, run->room);
    if (range.count >= SHORTEST_RANGE) {
        run->took_range = true;
        return range;
    }
    if (run->took_range) {
        run->room = LEAST_ROOM;
        run->took_range = false;
    }
    Cursor ahead = *run->cursor;
    return batch_take(&ahead, run->slots, run->room, true);
}

/* Drops the matches up to that one, and that one too. */
static void pass(Cursor *cursor, uint32_t slot)
{
    while (cursor->base / 64 < slot / 64) {
        cursor->bits = 0;
        cursor_load_word(cursor);
    }
    cursor->bits &= ~(uint64_t)1 << slot % 64;
}

/* Eight bits become as many bytes, each all ones or all zeros. */
static uint64_t spread(uint64_t bits)
{
    uint64_t own_bits = (bits & 0xff) * 0x0101010101010101U & 0x8040201008040201U;
    return ((own_bits + 0x7f7f7f7f7f7f7f7fU) >> 7 & 0x0101010101010101U) * 0xff;
}

static void list_presence(const Batch *batch, const Pool *pool, uint8_t *present)
{
    if (!batch_is_range(batch)) {
        for (uint32_t lane = 0; lane < batch->count; lane++) {
            present[lane] = pool_has(pool, batch->slots[lane]) ? UINT8_MAX : 0;
        }
        return;
    }
    for (uint32_t lane = 0, count = batch->count; lane < count; lane += 8) {
        uint32_t slot = batch->first_slot + lane;
        uint64_t above = bitset_word(&pool->present, slot / 64 + 1) << 1 << (63 - slot % 64);
        uint64_t bytes = spread(bitset_word(&pool->present, slot / 64) >> slot % 64 | above);
        memcpy(present + lane, &bytes, sizeof bytes);
    }
}

/* A lane that lacks the component reads and writes a spare cell. */
static void list_optional_rows(Batch batch, const Pool *pool, uint32_t *rows)
{
    for (uint32_t lane = 0; lane < batch.count; lane++) {
        uint32_t slot = batch_slot(&batch, lane);
        rows[lane] = pool_has(pool, slot) ? pool_row(pool, slot) : pool->capacity;
    }
}

static void list_rows(const Batch *batch, const Pool *pool, FusedPool *use)
{
    uint32_t *rows = use->rows.listed;
    if (use->required) {
        batch_find_rows(batch, pool, &use->rows);
    } else {
        use->rows.first = NOT_FOUND;
        list_optional_rows(*batch, pool, rows);
    }
    for (uint32_t lane = 0, first = use->rows.first, count = batch->count;
         first != NOT_FOUND && lane < count; lane++) {
        rows[lane] = first + lane;
    }
    for (uint32_t i = 0; i < VECTOR_LANES - 1; i++) {
        rows[batch->count + i] = rows[0];
    }
}

static bool rows_line_up(const Run *run, const Batch *batch)
{
    for (uint32_t i = 0; i < run->kernel->pools.count; i++) {
        FusedPool *use = &run->kernel->pools.items[i];
        if (use->required) {
            use->rows.first = batch_first_row(batch, &run->store->components[use->component]);
            if (use->rows.first == NOT_FOUND) {
                return false;
            }
        }
    }
    return true;
}

static void fill_lists(const Run *run, const Batch *batch, bool is_dense)
{
    const FusedKernel *kernel = run->kernel;
    for (uint32_t i = 0; i < kernel->pools.count; i++) {
        FusedPool *use = &kernel->pools.items[i];
        const Pool *pool = &run->store->components[use->component];
        if (use->present_at != 0) {
            list_presence(batch, pool, fused_frame_at(kernel, use->present_at));
        }
        if (use->rows_at != 0 && !(is_dense && use->required)) {
            list_rows(batch, pool, use);
        }
    }
    Entity *ids = fused_frame_at(kernel, kernel->ids_at);
    for (uint32_t lane = 0; kernel->ids_at != 0 && lane < batch->count; lane++) {
        ids[lane] = entities_at(&run->store->entities, batch_slot(batch, lane));
    }
}

/* A visit may have moved any column. */
static void find_cells(const Run *run, bool is_dense)
{
    const FusedKernel *kernel = run->kernel;
    for (uint32_t i = 0; i < kernel->fields.count; i++) {
        const FusedField *field = &kernel->fields.items[i];
        const FusedPool *use = &kernel->pools.items[field->pool];
        const Pool *pool = &run->store->components[use->component];
        void **cells = &kernel->frame->cells[i];
        if (pool->capacity == 0) {
            *cells = &kernel->frame->nowhere;
        } else {
            bool is_listed = !is_dense || !use->required;
            *cells = column_cell(&pool->columns[field->field], is_listed ? 0 : use->rows.first);
        }
    }
}

static void note_writes(const Run *run, uint32_t count)
{
    const FusedKernel *kernel = run->kernel;
    for (uint32_t i = 0; i < kernel->fields.count; i++) {
        const FusedField *field = &kernel->fields.items[i];
        const FusedPool *use = &kernel->pools.items[field->pool];
        const Pool *pool = &run->store->components[use->component];
        if (!field->is_written || !pool->watched) {
            continue;
        }
        if (use->rows.first != NOT_FOUND) {
            store_note_rows(run->store, pool, field->field, use->rows.first, count);
            continue;
        }
        for (uint32_t lane = 0; lane < count; lane++) {
            if (use->rows.listed[lane] != pool->capacity) {
                store_note_rows(run->store, pool, field->field, use->rows.listed[lane], 1);
            }
        }
    }
}

static uint32_t lanes_before_observed(const KernelRunner *runner, const Batch *batch)
{
    uint32_t count = batch->count;
    for (uint32_t i = 0; i < runner->observed_count; i++) {
        uint32_t lane = batch_lane(batch, runner->observed_slots[i]);
        if (lane < count) {
            count = lane;
        }
    }
    return count;
}

/* Returns how many lanes were committed. If that isn't all, the next one bails. */
static uint32_t run_batch(const Run *run, const Batch *batch)
{
    const FusedKernel *kernel = run->kernel;
    uint32_t count = lanes_before_observed(run->runner, batch);
    if (count == 0) {
        return 0;
    }
    bool is_dense = rows_line_up(run, batch);
    fill_lists(run, batch, is_dense);
    find_cells(run, is_dense);
    uint32_t done = (is_dense ? kernel->dense : kernel->listed)(kernel->frame, count);
    note_writes(run, done);
    return done;
}

/* False if the kernel no longer applies. */
static bool visit(Run *run, uint32_t slot)
{
    KernelRunner *runner = run->runner;
    pass(run->cursor, slot);
    run->room = LEAST_ROOM;
    runner->lanes++;
    runner->visits++;
    runner->visit(runner->context, slot);
    GuardResult guard = runner->refresh(runner->context);
    if (guard == UNIFORMS_CHANGED) {
        run->kernel->prologue(run->kernel->frame);
    }
    return guard != UNIFORMS_UNSUITED;
}

void fused_run(FusedKernel *kernel, Store *store, Cursor *cursor, KernelRunner *runner)
{
    Run run;
    run.kernel = kernel;
    run.store = store;
    run.cursor = cursor;
    run.runner = runner;
    run.room = BATCH_LANES / 4;
    run.took_range = false;
    kernel->prologue(kernel->frame);
    for (Batch batch; (batch = next_batch(&run)).count > 0;) {
        uint32_t done = run_batch(&run, &batch);
        runner->lanes += done;
        if (done == batch.count) {
            pass(cursor, batch.last_slot);
            run.room = run.room < BATCH_LANES ? run.room * 2 : BATCH_LANES;
        } else if (!visit(&run, batch_slot(&batch, done)) ||
                   kernel_bails_too_often(runner, FREE_BAILS)) {
            return;
        }
    }
}
