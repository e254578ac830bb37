/* The public calls that load, step, save and hash. */
#include "os/clock.h"
#include "runtime/recordings.h"
#include "runtime/requests.h"
#include "runtime/runtime.h"
#include "runtime/saving.h"
#include "runtime/timing.h"
#include "runtime/tools/stop.h"
#include "runtime/transition.h"
#include "save/save.h"

#include <string.h>

static tess_status call_with_path(tess_world *world, const char *path, bool needs_scene,
                                  bool (*call)(tess_world *, const char *))
{
    tess_status status = runtime_enter(world, path != NULL, needs_scene);
    if (status != TESS_OK) {
        return status;
    }
    call(world, path);
    return runtime_leave(world);
}

static tess_status call_on_scene(tess_world *world, bool (*call)(tess_world *))
{
    tess_status status = runtime_enter(world, true, true);
    if (status != TESS_OK) {
        return status;
    }
    call(world);
    return runtime_leave(world);
}

tess_status tess_load(tess_world *world, const char *path)
{
    return call_with_path(world, path, false, transition_load);
}

tess_status tess_reload(tess_world *world)
{
    return call_on_scene(world, transition_reload);
}

tess_status tess_save(tess_world *world, const char *path)
{
    return call_with_path(world, path, true, saving_write);
}

tess_status tess_restore(tess_world *world, const char *path)
{
    return call_with_path(world, path, true, transition_restore);
}

bool tess_files_changed(tess_world *world)
{
    if (!world || stop_refuses_calls(world) || !world->current.definition) {
        return false;
    }
    const FileSet *files = &world->current.definition->files;
    if (watcher_add(&world->watcher, files, world->watched_count)) {
        world->watched_count = files->dependencies.count;
    }
    return watcher_poll(&world->watcher, os_clock_seconds());
}

/* The built-in steps' time isn't the scripts', whose allowance starts afresh after them. */
static void observe_turn(void *context, System *system, bool finished)
{
    tess_world *world = context;
    if (system->spec->phase == PHASE_BUILT_IN && world->options.scripts_running) {
        world->options.scripts_running(world->options.user, finished);
    }
    if (timing_is_on(world)) {
        timing_observe_turn(world, system, finished);
    }
    field_log_look(world, "a tween", world->system_in_turn);
    world->system_in_turn = finished ? NULL : system->spec->name;
}

void runtime_run_tick(tess_world *world)
{
    modules_begin_tick(world->current.modules);
    runtime_set_script_limits(world, true);
    const TurnObserver observer = {observe_turn, world};
    bool is_observed = timing_is_on(world) || world->options.scripts_running ||
                       world->options.stopped || world->field_log.count > 0;
    TickResult result = world_tick(&world->current.instance->ecs, is_observed ? &observer : NULL);
    runtime_set_script_limits(world, false);
    field_log_end_tick(world);
    if (result == TICK_OUT_OF_MEMORY) {
        diag_out_of_memory(&world->diagnostics);
    }
    if (atomic_exchange(&world->vm_config.interrupted, false)) {
        world->vm_config.was_interrupted = true;
        diag_error(&world->diagnostics, (SourceLoc){0}, "interrupted");
    }
}

bool runtime_step(tess_world *world)
{
    field_log_look(world, "the host", NULL);
    player_forget_past(world);
    recordings_begin_step(world);
    history_begin_step(world);
    runtime_run_tick(world);
    bool served = requests_serve(world);
    /* After an error the host may wait long before another step, or never take one. */
    player_follow(world, world->vm_config.requests.quit || world->diagnostics.error_count > 0);
    history_end_step(world);
    recordings_end_step(world);
    return served && world->diagnostics.error_count == 0;
}

tess_status tess_step(tess_world *world)
{
    return call_on_scene(world, runtime_step);
}

void tess_interrupt(tess_world *world)
{
    if (!world) {
        return;
    }
    atomic_store(&world->vm_config.interrupted, true);
    Vm *const states[] = {world->current.scripts, world->candidate.scripts, world->console};
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        if (states[i]) {
            vm_arm_interrupt(states[i]);
        }
    }
}

int64_t tess_tick(const tess_world *world)
{
    return world && world->current.instance ? world->current.instance->ecs.clock.tick : 0;
}

double tess_rate(const tess_world *world)
{
    return world && world->current.instance ? world->current.instance->ecs.clock.rate : 0;
}

bool tess_quit_requested(const tess_world *world, int *status)
{
    bool requested = world && world->vm_config.requests.quit;
    if (requested && status) {
        *status = world->vm_config.requests.quit_status;
    }
    return requested;
}

tess_status tess_hash(tess_world *world, uint64_t *out)
{
    tess_status status = runtime_enter(world, out != NULL, true);
    if (status != TESS_OK) {
        return status;
    }
    if (!save_hash(world->current.instance, out)) {
        diag_out_of_memory(&world->diagnostics);
    }
    return runtime_leave(world);
}
