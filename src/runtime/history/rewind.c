#include "runtime/history/rewind.h"

#include "modules/input/packed.h"
#include "runtime/history/edits.h"
#include "runtime/requests.h"
#include "runtime/transition.h"
#include "runtime/window/frames.h"

#include <inttypes.h>

const char *rewind_obstacle(const tess_world *world)
{
    if (world->recorder || world->replay) {
        return "there is no rewinding while recording or replaying";
    }
    if (world->is_stopped) {
        return "there is no rewinding while a script is stopped";
    }
    if (!history_is_wanted(world)) {
        return "no history is kept; --history SECONDS asks for one";
    }
    if (world->history.is_too_large) {
        return "this world is too large to have a history; --history-mib gives it more room";
    }
    return NULL;
}

static bool check_obstacle(tess_world *world)
{
    const char *obstacle = rewind_obstacle(world);
    if (obstacle) {
        diag_error(&world->diagnostics, (SourceLoc){0}, "%s", obstacle);
    }
    return !obstacle;
}

/* Before the world is left. The present always gets a snapshot, so that it can be had again just as
 * it was. That may push the oldest out. */
static bool keep_world(tess_world *world, bool always)
{
    if (!check_obstacle(world)) {
        return false;
    }
    player_enter_past(world);
    if (history_keep_present(world, always)) {
        return true;
    }
    if (check_obstacle(world)) {
        diag_out_of_memory(&world->diagnostics);
    }
    return false;
}

static bool keep_world_for_rewind(tess_world *world)
{
    return keep_world(world, world->history.place == history_end(&world->history));
}

void rewind_hand_over_input(tess_world *world)
{
    const History *history = &world->history;
    const String *last = NULL;
    if (history->place > history->keyframes.first) {
        last = keyframes_step(&history->keyframes, history->place - 1)->input;
    }
    player_leave_past(world);
    input_resume_after(world->controls.input, last);
}

static bool restore(tess_world *world, const Keyframe *keyframe)
{
    History *history = &world->history;
    world->vm_config.is_rerunning = true;
    bool restored = transition_rewind(world, keyframe->snapshot, keyframe->era == history->era);
    world->vm_config.is_rerunning = false;
    if (restored) {
        history->place = keyframe->place;
        history->era = keyframe->era;
        history->owed = 0;
        history->has_diverged =
            edits_between(snapshot_definition(keyframe->snapshot), world->current.definition);
        history_forget_writes(world);
    }
    return restored;
}

/* What a script's restore gave when the last step first ran, or NULL. */
static Keyframe *find_restored(const History *history)
{
    const Keyframes *keyframes = &history->keyframes;
    for (uint32_t i = keyframes_after(keyframes, history->place); i-- > 0;) {
        Keyframe *keyframe = &keyframes->list.items[i];
        if (keyframe->place != history->place) {
            break;
        }
        if (keyframe->causes & CAUSE_RESTORED) {
            return keyframe;
        }
    }
    return NULL;
}

static void run_tick_unheard(tess_world *world)
{
    Requests *requests = &world->vm_config.requests;
    const Requests before = *requests;
    View *view = frames_view(world);
    if (view) {
        view->is_muted = true;
    }
    void (*stopped)(void *, const char *, const char *) = world->vm_config.stopped;
    world->vm_config.stopped = NULL;
    runtime_run_tick(world);
    world->vm_config.stopped = stopped;
    if (view) {
        view->is_muted = false;
    }
    requests->quit = before.quit;
    requests->quit_status = before.quit_status;
}

/* The slot that a script restores may have been written over since, and no step writes it again. */
static void serve_requests_again(tess_world *world)
{
    Requests *requests = &world->vm_config.requests;
    Keyframe *restored =
        requests->scene_request == REQUEST_RESTORE ? find_restored(&world->history) : NULL;
    if (!restored) {
        requests_serve(world);
        return;
    }
    requests_clear(requests);
    if (restore(world, restored)) {
        restored->is_live = true;
    }
}

/* An error is news only in a step that had none the first time. */
static bool rerun_step(tess_world *world)
{
    History *history = &world->history;
    Diagnostics *diagnostics = &world->diagnostics;
    const Diagnostics before = *diagnostics;
    const Step step = *keyframes_step(&history->keyframes, history->place++);
    input_unpack(world->controls.input, step.input);
    history->is_stepping = world->vm_config.is_rerunning = true;
    run_tick_unheard(world);
    serve_requests_again(world);
    history->is_stepping = world->vm_config.is_rerunning = false;
    history_forget_writes(world);
    bool failed = diagnostics->error_count != before.error_count;
    if (failed &&
        (!step.failed || diagnostics->out_of_memory || world->vm_config.was_interrupted)) {
        history->has_diverged = true;
        return false;
    }
    diag_rewind(diagnostics, &before);
    return true;
}

static bool go_to(tess_world *world, int64_t place)
{
    History *history = &world->history;
    if (!restore(world, keyframes_base(&history->keyframes, place))) {
        return false;
    }
    bool succeeded = true;
    while (succeeded && history->place < place) {
        succeeded = keep_world(world, false) && rerun_step(world);
    }
    rewind_hand_over_input(world);
    return succeeded;
}

bool rewind_to(tess_world *world, int64_t place)
{
    if (!keep_world_for_rewind(world)) {
        return false;
    }
    ASSERT(place <= history_end(&world->history));
    int64_t start = history_start(world);
    return go_to(world, place > start ? place : start);
}

static const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

bool rewind_by(tess_world *world, int64_t steps)
{
    ASSERT(steps >= 0);
    if (!keep_world_for_rewind(world)) {
        return false;
    }
    int64_t kept = world->history.place - history_start(world);
    if (steps > kept) {
        diag_error(&world->diagnostics, (SourceLoc){0},
                   "can't rewind %" PRId64 " step%s: the history starts %" PRId64 " step%s back",
                   steps, plural(steps), kept, plural(kept));
        return false;
    }
    return go_to(world, world->history.place - steps);
}

bool rewind_to_edit(tess_world *world)
{
    Keyframes *keyframes = &world->history.keyframes;
    if (!keep_world_for_rewind(world)) {
        return false;
    }
    Keyframe *before = keyframes_latest_with(keyframes, MARK_LOSS);
    before = before ? before : keyframes_latest_with(keyframes, MARK_EDIT);
    if (!before) {
        diag_error(&world->diagnostics, (SourceLoc){0}, "the history has no edit to go back to");
        return false;
    }
    if (!restore(world, before)) {
        return false;
    }
    world->history.writes_left_out += keyframes_return_to(keyframes, before);
    rewind_hand_over_input(world);
    return true;
}

static void drop_what_will_differ(tess_world *world)
{
    History *history = &world->history;
    const Keyframe *next = keyframes_next_live(&history->keyframes, history->place);
    if (history->has_diverged ||
        (next && edits_between(snapshot_definition(next->snapshot), world->current.definition))) {
        history->writes_left_out += keyframes_diverge(&history->keyframes, history->place);
    }
}

/* No step can do again what was done from outside, so that is taken from its snapshot. Any other
 * snapshot here is taken afresh, since physics may have drifted from it. */
static bool follow_keyframe(tess_world *world)
{
    History *history = &world->history;
    const Keyframe *base = keyframes_base(&history->keyframes, history->place);
    if (base->place != history->place) {
        return true;
    }
    history->owed |= CAUSE_DUE;
    if (!(base->causes & (CAUSE_WRITTEN | CAUSE_REPLACED))) {
        return true;
    }
    const Diagnostics before = world->diagnostics;
    if (!restore(world, base)) {
        return false;
    }
    diag_rewind(&world->diagnostics, &before);
    return true;
}

bool rewind_redo_step(tess_world *world)
{
    ASSERT(world->history.place < history_end(&world->history));
    if (!keep_world(world, false)) {
        return false;
    }
    drop_what_will_differ(world);
    bool succeeded = rerun_step(world);
    if (succeeded) {
        succeeded = follow_keyframe(world);
    } else {
        world->history.owed |= CAUSE_DUE;
    }
    rewind_hand_over_input(world);
    return succeeded;
}

static void tell_of_writes_left_out(tess_world *world)
{
    uint32_t count = world->history.writes_left_out;
    if (count > 0) {
        diag_warning(&world->diagnostics, (SourceLoc){0},
                     "redo runs only the input once something has changed, so it leaves out what "
                     "was written between steps, in %" PRIu32 " place%s",
                     count, plural(count));
    }
    world->history.writes_left_out = 0;
}

bool rewind_redo(tess_world *world, int64_t steps)
{
    History *history = &world->history;
    if (!check_obstacle(world)) {
        return false;
    }
    int64_t undone = history_end(history) - history->place;
    if (steps > undone) {
        diag_error(&world->diagnostics, (SourceLoc){0},
                   "can't redo %" PRId64 " step%s: %" PRId64 " %s undone", steps, plural(steps),
                   undone, undone == 1 ? "is" : "are");
        return false;
    }
    int64_t goal = history->place + (steps < 0 ? undone : steps);
    bool succeeded = true;
    if (goal > history->place && files_find_changed(&world->current.definition->files, true)) {
        succeeded = transition_reload(world);
    }
    while (succeeded && history->place < goal) {
        succeeded = check_obstacle(world) && history->place < history_end(history) &&
                    rewind_redo_step(world);
    }
    tell_of_writes_left_out(world);
    return succeeded;
}
