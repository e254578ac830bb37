#include "kernel/run_blocks.h"

#include "kernel/block.h"

typedef struct Sweep {
    Program *program;
    Store *store;
    Cursor *cursor;
    BlockRunner *host;
    Block block;
    Mask bails;
    bool visited_since_refresh;
    bool inputs_changed;
    bool unsuited;
} Sweep;

static void bail_slot(Sweep *sweep, uint32_t slot)
{
    uint32_t lane = block_lane(&sweep->block, slot);
    if (lane != NOT_FOUND) {
        mask_add(&sweep->bails, lane);
    }
}

/* An entity that has stopped matching may match again by its turn, so it bails, to be judged then.
 */
static void bail_departed(Sweep *sweep)
{
    for (const MatchWord *word = sweep->block.words; word < sweep->block.words_end; word++) {
        uint64_t departed =
            word->bits & ~query_word(sweep->store, sweep->cursor->aspect, word->index);
        for (; departed != 0; departed &= departed - 1) {
            bail_slot(sweep, word->index * 64 + ctz64(departed));
        }
    }
}

static void compute_block(Sweep *sweep)
{
    Block *block = &sweep->block;
    if (sweep->inputs_changed) {
        program_run_prologue(sweep->program);
        sweep->inputs_changed = false;
    }
    block_take(block, sweep->program, sweep->cursor);
    block_load(block, sweep->program, sweep->store);
    program_run(sweep->program, &block->active, block->count);
    for (size_t i = 0; i < MASK_WORDS; i++) {
        sweep->bails.words[i] = sweep->program->bail->words[i] & block->active.words[i];
    }
    if (sweep->cursor->structure_version != sweep->store->structure_version) {
        bail_departed(sweep);
    }
    for (uint32_t i = 0; i < sweep->host->observed_count; i++) {
        bail_slot(sweep, sweep->host->observed_slots[i]);
    }
    sweep->host->lanes += block->active_count;
}

static void visit(Sweep *sweep, uint32_t slot)
{
    Store *store = sweep->store;
    if (sweep->cursor->structure_version != store->structure_version &&
        !query_matches(store, sweep->cursor->aspect, slot)) {
        return;
    }
    store->watch = (WriteWatch){.first = slot + 1, .span = sweep->block.last_slot - slot};
    sweep->host->visits++;
    sweep->host->visit(sweep->host->context, slot);
    sweep->visited_since_refresh = true;
    store->watch.span = 0;
    if (store->watch.count > WRITE_WATCH_ROOM) {
        sweep->bails = sweep->block.active;
    }
    for (uint32_t i = 0; i < store->watch.count && i < WRITE_WATCH_ROOM; i++) {
        bail_slot(sweep, store->watch.touched[i]);
    }
}

static bool uniforms_hold(Sweep *sweep)
{
    GuardResult guard =
        sweep->visited_since_refresh ? sweep->host->refresh(sweep->host->context) : UNIFORMS_SAME;
    sweep->visited_since_refresh = false;
    sweep->inputs_changed |= guard == UNIFORMS_CHANGED;
    sweep->unsuited |= guard == UNIFORMS_UNSUITED;
    return guard == UNIFORMS_SAME;
}

static void finish_block(Sweep *sweep)
{
    const Block *block = &sweep->block;
    for (uint32_t lane = 0; lane < block->count;
         lane = mask_find(&block->active, true, lane, block->count)) {
        uint32_t bail = mask_find(&sweep->bails, true, lane, block->count);
        if (bail == lane) {
            visit(sweep, block_slot(block, lane++));
        } else if (uniforms_hold(sweep)) {
            block_commit(block, sweep->program, sweep->store, lane, bail);
            lane = bail;
        } else {
            sweep->bails = block->active;
        }
    }
}

void kernel_run_blocks(Program *program, Store *store, Cursor *cursor, BlockRunner *host)
{
    Sweep sweep;
    sweep.program = program;
    sweep.store = store;
    sweep.cursor = cursor;
    sweep.host = host;
    sweep.visited_since_refresh = sweep.inputs_changed = sweep.unsuited = false;
    while (cursor->next != cursor->end && host->visits <= host->lanes / 2 + BLOCK_LANES) {
        uniforms_hold(&sweep);
        if (sweep.unsuited) {
            return;
        }
        compute_block(&sweep);
        finish_block(&sweep);
    }
}
