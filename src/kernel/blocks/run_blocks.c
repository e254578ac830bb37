/* The loop over blocks, and the visits to lanes that bail. */
#include "kernel/blocks/run_blocks.h"

#include "kernel/blocks/block.h"

typedef struct Run {
    Program *program;
    Store *store;
    Cursor *cursor;
    KernelRunner *runner;
    Block block;
    Mask bails;
    bool visited_since_refresh;
    bool inputs_changed;
    bool unsuited;
} Run;

static void bail_slot(Run *run, uint32_t slot)
{
    uint32_t lane = block_lane(&run->block, slot);
    if (lane != NOT_FOUND) {
        mask_add(&run->bails, lane);
    }
}

/* An entity that has stopped matching may match again by its turn, so it bails, to be judged then.
 */
static void bail_unmatched(Run *run)
{
    for (const MatchWord *word = run->block.words; word < run->block.words_end; word++) {
        uint64_t unmatched = word->bits & ~query_word(run->store, run->cursor->aspect, word->index);
        for (; unmatched != 0; unmatched &= unmatched - 1) {
            bail_slot(run, word->index * 64 + ctz64(unmatched));
        }
    }
}

static void compute_block(Run *run)
{
    Block *block = &run->block;
    if (run->inputs_changed) {
        program_run_prologue(run->program);
        run->inputs_changed = false;
    }
    block_take(block, run->program, run->cursor);
    block_load(block, run->program, run->store);
    program_run(run->program, &block->active, block->batch.count);
    for (size_t i = 0; i < MASK_WORDS; i++) {
        run->bails.words[i] = run->program->bail->words[i] & block->active.words[i];
    }
    if (run->cursor->structure_version != run->store->structure_version) {
        bail_unmatched(run);
    }
    for (uint32_t i = 0; i < run->runner->observed_count; i++) {
        bail_slot(run, run->runner->observed_slots[i]);
    }
    run->runner->lanes += block->active_count;
}

static void visit(Run *run, uint32_t slot)
{
    Store *store = run->store;
    if (run->cursor->structure_version != store->structure_version &&
        !query_matches(store, run->cursor->aspect, slot)) {
        return;
    }
    store->watch = (WriteWatch){.first = slot + 1, .span = run->block.batch.last_slot - slot};
    run->runner->visits++;
    run->runner->visit(run->runner->context, slot);
    run->visited_since_refresh = true;
    store->watch.span = 0;
    if (store->watch.count > WRITE_WATCH_ROOM) {
        run->bails = run->block.active;
    }
    for (uint32_t i = 0; i < store->watch.count && i < WRITE_WATCH_ROOM; i++) {
        bail_slot(run, store->watch.touched[i]);
    }
}

static bool uniforms_hold(Run *run)
{
    if (!run->visited_since_refresh) {
        return true;
    }
    GuardResult guard = run->runner->refresh(run->runner->context);
    run->visited_since_refresh = false;
    run->inputs_changed |= guard == UNIFORMS_CHANGED;
    run->unsuited |= guard == UNIFORMS_UNSUITED;
    return guard == UNIFORMS_SAME;
}

static void finish_block(Run *run)
{
    const Block *block = &run->block;
    for (uint32_t lane = 0; lane < block->batch.count;
         lane = mask_find(&block->active, true, lane, block->batch.count)) {
        uint32_t bail = mask_find(&run->bails, true, lane, block->batch.count);
        if (bail == lane) {
            visit(run, batch_slot(&block->batch, lane++));
        } else if (uniforms_hold(run)) {
            block_commit(block, run->program, run->store, lane, bail);
            lane = bail;
        } else {
            run->bails = block->active;
        }
    }
}

void kernel_run_blocks(Program *program, Store *store, Cursor *cursor, KernelRunner *runner)
{
    ASSERT(cursor->bits == 0);
    Run run;
    run.program = program;
    run.store = store;
    run.cursor = cursor;
    run.runner = runner;
    run.inputs_changed = true;
    run.visited_since_refresh = run.unsuited = false;
    while (cursor->next != cursor->end && !kernel_bails_too_often(runner, BLOCK_LANES)) {
        uniforms_hold(&run);
        if (run.unsuited) {
            return;
        }
        compute_block(&run);
        finish_block(&run);
    }
}
