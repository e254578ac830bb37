/* Makes a frame from the view's components and the draw systems, and screenshots from frames. */
#include "runtime/window/frames.h"

#include "modules/view/device.h"
#include "os/atomic_file.h"
#include "runtime/timing.h"

#include <string.h>

View *frames_view(const tess_world *world)
{
    return modules_instance(world->current.modules, &VIEW_MODULE);
}

bool frames_require_view(tess_world *world, const char *wanted)
{
    if (device_unavailable()) {
        diag_error(&world->diagnostics, (SourceLoc){0}, "can't %s: %s", wanted,
                   device_unavailable());
    } else if (!frames_view(world)) {
        diag_error(&world->diagnostics, (SourceLoc){0}, "can't %s: '%s' doesn't have 'use: [view]'",
                   wanted, world->current.definition->path);
    }
    return !device_unavailable() && frames_view(world);
}

bool frames_run_draw_systems(tess_world *world, double dt)
{
    const TurnObserver timer = {timing_observe_turn, world};
    runtime_set_script_limits(world, true);
    bool succeeded =
        world_draw(&world->current.instance->ecs, dt, timing_is_on(world) ? &timer : NULL);
    runtime_set_script_limits(world, false);
    return succeeded;
}

static void take_screenshot(tess_world *world, const char *path)
{
    View *view = frames_view(world);
    view_begin_frame(view, 1);
    frames_run_draw_systems(world, 1 / tess_rate(world));
    if (world->diagnostics.error_count > 0) {
        return;
    }
    draw_list_sort(&view->draw_list);
    Buffer png = {.memory = &world->memory};
    const char *problem = device_write_png(&view->draw_list, &png);
    if (!problem) {
        int error = atomic_file_write(path, &png);
        problem = error != 0 ? strerror(error) : NULL;
    }
    if (problem) {
        diag_error(&world->diagnostics, (SourceLoc){0}, "can't write '%s': %s", path, problem);
    }
    buffer_free(&png);
}

tess_status tess_screenshot(tess_world *world, const char *path)
{
    tess_status status = runtime_enter(world, path != NULL, true);
    if (status != TESS_OK) {
        return status;
    }
    if (frames_require_view(world, "take a screenshot")) {
        take_screenshot(world, path);
    }
    return runtime_leave(world);
}
