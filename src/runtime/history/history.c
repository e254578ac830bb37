#include "runtime/history/history.h"

#include "modules/input/packed.h"
#include "runtime/history/edits.h"
#include "runtime/runtime.h"

#include <math.h>

enum {
    /* A world gets a snapshot each step up to this weight, and beyond it as much for each step. */
    BYTES_A_STEP = 256 << 10,
    /* The oldest steps go when they have come to this share of those that are wanted. */
    SURPLUS_SHARE = 16,
    MOST_STEPS = 1 << 30,
};

void history_prepare(History *history, size_t bytes)
{
    *history = (History){.keyframes.memory.memory.limit = bytes};
}

void history_free(History *history)
{
    keyframes_clear(&history->keyframes, history->place);
}

bool history_is_wanted(const tess_world *world)
{
    return world->options.history_seconds > 0;
}

static bool is_kept(const tess_world *world)
{
    return history_is_wanted(world) && !world->history.is_too_large;
}

static int64_t steps_wanted(const tess_world *world)
{
    return (int64_t)fmax(fmin(round(world->options.history_seconds * tess_rate(world)), MOST_STEPS),
                         1);
}

int64_t history_start(const tess_world *world)
{
    const History *history = &world->history;
    int64_t start = history_end(history) - steps_wanted(world);
    start = start < history->place ? start : history->place;
    return start > history->keyframes.first ? start : history->keyframes.first;
}

void history_forget_writes(tess_world *world)
{
    world->vm_config.was_written = false;
    world->history.random = world->current.instance->ecs.random;
}

static void notice_writes(tess_world *world)
{
    History *history = &world->history;
    const Random *random = &world->current.instance->ecs.random;
    if (world->vm_config.was_written || memcmp(random, &history->random, sizeof *random) != 0) {
        history->owed |= CAUSE_WRITTEN;
        history->writes_left_out += keyframes_diverge(&history->keyframes, history->place);
        history_forget_writes(world);
    }
}

static void give_up(tess_world *world)
{
    History *history = &world->history;
    keyframes_clear(&history->keyframes, history->place);
    history->is_too_large = true;
    if (!history->has_warned) {
        history->has_warned = true;
        diag_warning(&world->diagnostics, (SourceLoc){0},
                     "two snapshots of this world don't fit in %g MiB, so it runs with no history; "
                     "--history-mib gives it more",
                     (double)history->keyframes.memory.memory.limit / (1 << 20));
    }
}

/* The snapshot that can't be evicted may keep an earlier definition, and the present fit without.
 */
static bool can_begin_afresh(const tess_world *world)
{
    const History *history = &world->history;
    const Keyframe *base = keyframes_base(&history->keyframes, history->place);
    return base && history->place == history_end(history) &&
           snapshot_definition(base->snapshot) != world->current.definition;
}

/* After a failed allocation: whether to try again. A first failure costs only the spare chunks,
 * if there were any before it. */
static bool make_room(tess_world *world, bool *had_spares, bool may_begin_afresh)
{
    History *history = &world->history;
    if (!history->keyframes.memory.memory.hit_limit) {
        return false;
    }
    if (!*had_spares && !keyframes_evict(&history->keyframes, history->place)) {
        if (!may_begin_afresh) {
            give_up(world);
            return false;
        }
        keyframes_clear(&history->keyframes, history->place);
    }
    *had_spares = false;
    snapshot_memory_trim(&history->keyframes.memory);
    return true;
}

static Snapshot *try_snapshot(tess_world *world)
{
    Keyframes *keyframes = &world->history.keyframes;
    if (!ARRAY_RESERVE(&keyframes->memory.memory, keyframes->list, keyframes->list.count + 1)) {
        return NULL;
    }
    const Keyframe *base = keyframes_base(keyframes, world->history.place);
    return snapshot_take(&keyframes->memory, world->current.instance, base ? base->snapshot : NULL);
}

static bool add_keyframe(tess_world *world)
{
    History *history = &world->history;
    /* A huge world isn't copied just to find that out. */
    if (snapshot_column_bytes(runtime_store(world)) > history->keyframes.memory.memory.limit / 2) {
        give_up(world);
        return false;
    }
    bool had_spares = history->keyframes.memory.spares != NULL;
    Snapshot *snapshot;
    while (!(snapshot = try_snapshot(world))) {
        if (!make_room(world, &had_spares, can_begin_afresh(world))) {
            return false;
        }
    }
    keyframes_add(&history->keyframes, (Keyframe){.place = history->place,
                                                  .era = history->era,
                                                  .snapshot = snapshot,
                                                  .causes = history->owed | CAUSE_DUE,
                                                  .is_live = true});
    history->owed = 0;
    return true;
}

bool history_keep_present(tess_world *world, bool always)
{
    History *history = &world->history;
    if (!is_kept(world)) {
        return false;
    }
    notice_writes(world);
    const Keyframe *base = keyframes_base(&history->keyframes, history->place);
    if (base && history->owed == 0) {
        size_t spacing = always ? 1 : snapshot_weight(base->snapshot) / BYTES_A_STEP + 1;
        if ((size_t)(history->place - base->place) < spacing) {
            return true;
        }
    }
    return add_keyframe(world);
}

/* Most steps have the input of the one before, and share it. */
static bool try_step(tess_world *world)
{
    Keyframes *keyframes = &world->history.keyframes;
    Memory *memory = &keyframes->memory.memory;
    if (!ARRAY_RESERVE(memory, keyframes->steps, keyframes->steps.count + 1)) {
        return false;
    }
    Step *step = &keyframes->steps.items[keyframes->steps.count];
    *step = (Step){0};
    if (!input_pack(world->controls.input, memory,
                    keyframes->steps.count > 0 ? step[-1].input : NULL, &step->input)) {
        return false;
    }
    keyframes->steps.count++;
    return true;
}

static bool add_step(tess_world *world)
{
    bool had_spares = world->history.keyframes.memory.spares != NULL;
    while (!try_step(world)) {
        if (!make_room(world, &had_spares, false)) {
            return false;
        }
    }
    return true;
}

static void drop_surplus(tess_world *world)
{
    Keyframes *keyframes = &world->history.keyframes;
    int64_t wanted = steps_wanted(world);
    if (keyframes->steps.count > wanted + wanted / SURPLUS_SHARE) {
        keyframes_cut_before(keyframes, keyframes_end(keyframes) - wanted);
    }
}

void history_begin_step(tess_world *world)
{
    History *history = &world->history;
    if (!history_is_wanted(world)) {
        return;
    }
    keyframes_cut_after(&history->keyframes, history->place);
    bool is_recorded = history_keep_present(world, false) && add_step(world);
    history->place++;
    history->is_stepping = true;
    history->writes_left_out = 0;
    if (is_recorded) {
        drop_surplus(world);
    } else {
        /* Nothing leads across a gap. What this frees is also the best help for the world. */
        keyframes_clear(&history->keyframes, history->place);
    }
}

void history_end_step(tess_world *world)
{
    History *history = &world->history;
    if (!history_is_wanted(world)) {
        return;
    }
    history->is_stepping = false;
    if (world->vm_config.was_written) {
        history->owed |= CAUSE_WRITTEN; /* At a breakpoint. */
    }
    history_forget_writes(world);
    if (history->place > history->keyframes.first) {
        keyframes_step(&history->keyframes, history->place - 1)->failed =
            world->diagnostics.error_count > 0;
    }
}

/* The latest slip that the candidate takes back, or NULL. */
static const Keyframe *find_mended_slip(const tess_world *world)
{
    const Keyframes *keyframes = &world->history.keyframes;
    const Keyframe *found = NULL;
    for (uint32_t i = 0; i < keyframes->list.count; i++) {
        const Keyframe *slip = &keyframes->list.items[i];
        if (slip->mark == MARK_LOSS && (!found || slip->edit_number > found->edit_number) &&
            edits_bring_back(snapshot_definition(slip->snapshot), world->current.definition,
                             world->candidate.definition)) {
            found = slip;
        }
    }
    return found;
}

/* What a repair discards is only what the slip had put in place of the real thing. */
static Mark judge_reload(tess_world *world, Losses losses)
{
    Keyframes *keyframes = &world->history.keyframes;
    if (!losses.anything) {
        return MARK_EDIT;
    }
    const Keyframe *slip = find_mended_slip(world);
    if (!slip) {
        return MARK_LOSS;
    }
    for (uint32_t i = 0; i < keyframes->list.count; i++) {
        if (keyframes->list.items[i].edit_number > slip->edit_number) {
            keyframes->list.items[i].mark = MARK_EDIT;
        }
    }
    return MARK_EDIT;
}

static void mark_present(tess_world *world, Losses losses)
{
    History *history = &world->history;
    Keyframe *before = keyframes_base(&history->keyframes, history->place);
    Mark mark = judge_reload(world, losses);
    /* After rewind("edit"), the world is the one that has the slip's mark already. */
    if (mark >= before->mark) {
        before->mark = mark;
        before->edit_number = history->edits;
    }
    if (losses.values) {
        diag_info(&world->diagnostics, "to get back what was discarded, put the files right and %s",
                  world->display ? "press F8, then E" : "call rewind(\"edit\")");
    }
}

void history_before_reload(tess_world *world, Losses losses)
{
    History *history = &world->history;
    if (!history_is_wanted(world) ||
        !edits_between(world->current.definition, world->candidate.definition)) {
        return;
    }
    history->edits++;
    if (history_keep_present(world, true)) {
        mark_present(world, losses);
    }
    history->owed |= CAUSE_DUE;
    history->is_too_large = false;
}

void history_after_load(tess_world *world)
{
    History *history = &world->history;
    keyframes_clear(&history->keyframes, history->place);
    history->era = history->place;
    history->owed = 0;
    history->is_too_large = false;
    history_forget_writes(world);
}

void history_after_replacement(tess_world *world, bool is_restore)
{
    History *history = &world->history;
    history->era = history->place;
    history->is_too_large = false;
    history_forget_writes(world);
    if (history->is_stepping) {
        history->owed |= is_restore ? CAUSE_RESTORED : CAUSE_DUE;
    } else {
        history->owed |= CAUSE_REPLACED;
        keyframes_cut_after(&history->keyframes, history->place);
    }
}
