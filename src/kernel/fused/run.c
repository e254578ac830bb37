/* Feeds a fused loop with batches of matches, and has the lanes that bail visited. */
#include "kernel/fused/lanes.h"
#include "kernel/fused/matches.h"

enum {
    LEAST_ROOM = 64,
    SHORTEST_RANGE = 32, /* Fewer consecutive slots don't repay a start of the loop. */
    FREE_BAILS = 16,
};

typedef struct Run {
    FusedKernel *kernel;
    Store *store;
    Cursor *cursor;
    KernelRunner *runner;
    /* For the next batch. A bail wastes what was prepared beyond it, so this starts small again. */
    uint32_t room;
    bool took_range;
    bool inputs_changed;
    uint32_t slots[LIST_LANES];
} Run;

/* The count is zero at the end. */
static Batch next_batch(Run *run)
{
    if (!cursor_load_word(run->cursor)) {
        return (Batch){0};
    }
    Batch range = matches_leading_range(run->cursor, run->room);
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
static uint32_t run_batch(Run *run, const Batch *batch, const FusedLoop *loop)
{
    LoopFrame *frame = run->kernel->frame;
    uint32_t count = lanes_before_observed(run->runner, batch);
    if (count == 0) {
        return 0;
    }
    if (run->inputs_changed) {
        loop->prologue(frame);
        run->inputs_changed = false;
    }
    lanes_prepare(run->kernel, run->store, batch, loop->consecutive);
    uint32_t done = loop->run(frame, count);
    lanes_note_writes(run->kernel, run->store, done);
    return done;
}

/* False if the kernel no longer applies. */
static bool visit(Run *run, uint32_t slot)
{
    KernelRunner *runner = run->runner;
    matches_pass(run->cursor, slot);
    run->room = LEAST_ROOM;
    runner->lanes++;
    runner->visits++;
    runner->visit(runner->context, slot);
    GuardResult guard = runner->refresh(runner->context);
    run->inputs_changed |= guard == UNIFORMS_CHANGED;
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
    run.inputs_changed = true;
    for (Batch batch; (batch = next_batch(&run)).count > 0;) {
        const FusedLoop *loop =
            fused_loop_for(kernel, lanes_find_consecutive(kernel, store, &batch));
        if (!loop) {
            return;
        }
        uint32_t done = run_batch(&run, &batch, loop);
        runner->lanes += done;
        if (done == batch.count) {
            matches_pass(cursor, batch.last_slot);
            run.room = run.room < BATCH_LANES ? run.room * 2 : BATCH_LANES;
        } else if (!visit(&run, batch_slot(&batch, done)) ||
                   kernel_bails_too_often(runner, FREE_BAILS)) {
            return;
        }
    }
}
