/* Hands a stopped script to the host, whose callback may make the few calls that are safe in the
 * middle of a turn. */
#include "runtime/tools/stop.h"

void stop_tell_host(void *context, const char *error, const char *report)
{
    tess_world *world = context;
    const Diagnostics so_far = world->diagnostics;
    bool was_interrupted = world->vm_config.was_interrupted;
    bool had_limits = runtime_set_script_limits(world, false);
    field_log_look(world, NULL, world->system_in_turn);
    world->diagnostics = (Diagnostics){.memory = &world->memory};
    world->is_stopped = world->awaits_call = true;
    os_locale_use(world->host_locale);
    world->options.stopped(world->options.user, error, report);
    os_locale_use(world->c_locale);
    world->is_stopped = world->awaits_call = false;
    world->diagnostics = so_far;
    world->vm_config.was_interrupted = was_interrupted;
    runtime_set_script_limits(world, had_limits);
}

tess_status stop_enter(tess_world *world, bool arguments_valid)
{
    if (world && world->awaits_call && arguments_valid) {
        world->busy = world->awaits_call = false;
    }
    return runtime_enter(world, arguments_valid, true);
}

bool tess_stopped(const tess_world *world)
{
    return world && world->is_stopped && vm_is_stopped(world->current.scripts);
}
