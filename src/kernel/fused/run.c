/* Feeds a fused loop with batches of matches, and has the lanes that bail visited. */
#include "kernel/fused/lanes.h"
#include "kernel/fused/matches.h"

enum {
    LEAST_ROOM = 64,
    SHORTEST_RANGE = 32, /* Fewer consecutive slots don't repay a start of the loop. */
    MOST_ROOM = 1 << 20,
    FREE_BAILS = 16,
};

typedef struct Run {
    FusedKernel *kernel;
    Store *store;
    Cursor *cursor;
    KernelRunner *runner;
    /* For the next batch. A visit that changes the store's structure wastes the rest of its batch,
     * so this follows the distance between those. */
    uint32_t room;
    uint64_t last_change; /* The count of lanes then. */
    /* The last batch's loop, if it needed no lists. Only lists limit a batch to BATCH_LANES. */
    const FusedLoop *unlisted;
    bool took_range;
    bool inputs_changed;
    uint32_t slots[LIST_LANES];
} Run;

/* Half as much again, and a little more. */
static uint32_t room_for(uint64_t lanes)
{
    uint64_t room = (lanes + lanes / 2) / LEAST_ROOM * LEAST_ROOM + LEAST_ROOM;
    return room < MOST_ROOM ? (uint32_t)room : MOST_ROOM;
}

static Batch next_range(Run *run)
{
    if (run->unlisted && run->room > BATCH_LANES) {
        Batch range = matches_leading_range(run->cursor, run->room);
        if (range.count > BATCH_LANES &&
            lanes_find_consecutive(run->kernel, &range) == run->unlisted->consecutive) {
            return range;
        }
    }
    run->room = run->room < BATCH_LANES ? run->room : BATCH_LANES;
    return matches_leading_range(run->cursor, run->room);
}

/* The count is zero at the end. */
static Batch next_batch(Run *run)
{
    if (!cursor_load_word(run->cursor)) {
        return (Batch){0};
    }
    Batch range = next_range(run);
    if (range.count >= SHORTEST_RANGE) {
        run->took_range = true;
        return range;
    }
    if (run->took_range) {
        run->room = LEAST_ROOM;
        run->took_range = false;
    }
    Batch list = matches_list(run->cursor, run->slots, run->room);
    for (uint32_t i = 0; i < VECTOR_LANES; i++) {
        run->slots[list.count + i] = list.first_slot;
    }
    return list;
}

/* The first observed lane from `first` on, or else the batch's count. */
static uint32_t next_observed(const KernelRunner *runner, const Batch *batch, uint32_t first)
{
    uint32_t end = batch->count;
    for (uint32_t i = 0; i < runner->observed_count; i++) {
        uint32_t lane = batch_lane(batch, runner->observed_slots[i]);
        if (lane >= first && lane < end) {
            end = lane;
        }
    }
    return end;
}

/* Returns the lane that it got to. If that is in the batch, it bails. */
static uint32_t commit_from(Run *run, const Batch *batch, const FusedLoop *loop, uint32_t first)
{
    const FusedKernel *kernel = run->kernel;
    uint32_t end = next_observed(run->runner, batch, first);
    if (end == first) {
        return end;
    }
    if (run->inputs_changed) {
        loop->prologue(kernel->frame);
        run->inputs_changed = false;
    }
    lanes_find_cells(kernel);
    end = loop->run(kernel->frame, first, end - first);
    lanes_note_writes(kernel, run->store, first, end);
    run->runner->lanes += end - first;
    return end;
}

/* False if the kernel should give way. */
static bool visit(Run *run, uint32_t slot)
{
    KernelRunner *runner = run->runner;
    matches_pass(run->cursor, slot);
    runner->lanes++;
    runner->visits++;
    runner->visit(runner->context, slot);
    GuardResult guard = runner->refresh(runner->context);
    run->inputs_changed |= guard == UNIFORMS_CHANGED;
    return guard != UNIFORMS_UNSUITED && !kernel_bails_too_often(runner, FREE_BAILS);
}

/* Moves the cursor past the lanes that it does. False if the kernel should give way. */
static bool run_batch(Run *run, const Batch *batch)
{
    const FusedLoop *loop = fused_loop_for(run->kernel, lanes_find_consecutive(run->kernel, batch));
    if (!loop) {
        return false;
    }
    bool listed = lanes_list(run->kernel, run->store, batch, loop->consecutive);
    ASSERT(!listed || batch->count <= BATCH_LANES);
    run->unlisted = listed ? NULL : loop;
    uint64_t structure_version = run->store->structure_version;
    for (uint32_t lane = 0; (lane = commit_from(run, batch, loop, lane)) < batch->count; lane++) {
        if (!visit(run, batch_slot(batch, lane))) {
            return false;
        }
        if (run->store->structure_version != structure_version) {
            run->room = room_for(run->runner->lanes - run->last_change);
            run->last_change = run->runner->lanes;
            return true;
        }
    }
    matches_pass(run->cursor, batch->last_slot);
    run->room = room_for(run->room);
    return true;
}

void fused_run(FusedKernel *kernel, Store *store, Cursor *cursor, KernelRunner *runner)
{
    Run run; /* Its slots aren't worth clearing. */
    run.kernel = kernel;
    run.store = store;
    run.cursor = cursor;
    run.runner = runner;
    run.room = BATCH_LANES / 4;
    run.last_change = runner->lanes;
    run.unlisted = NULL;
    run.took_range = false;
    run.inputs_changed = true;
    lanes_bind(kernel, store);
    Batch batch = next_batch(&run);
    while (batch.count > 0 && run_batch(&run, &batch)) {
        batch = next_batch(&run);
    }
}
