/* Makes a frame from the view's components and the draw systems, and screenshots from frames. */
#include "runtime/window/frames.h"

#include "modules/view/device.h"
#include "os/atomic_file.h"

#include <string.h>

View *runtime_view(const tess_world *world)
{
    return modules_instance(world->current.modules, &VIEW_MODULE);
}

bool runtime_require_view(tess_world *world, const char *wanted)
{
    if (device_lack()) {
        diag_error(&world->diagnostics, (Place){0}, "can't %s: %s", wanted, device_lack());
    } else if (!runtime_view(world)) {
        diag_error(&world->diagnostics, (Place){0}, "can't %s: '%s' doesn't have 'use: [view]'",
                   wanted, world->current.definition->path);
    }
    return !device_lack() && runtime_view(world);
}

bool runtime_run_draw_systems(tess_world *world, double dt)
{
    const TurnObserver timer = {runtime_time_turn, world};
    runtime_guard(world, true);
    bool succeeded =
        world_draw(&world->current.live->world, dt, runtime_is_timing(world) ? &timer : NULL);
    runtime_guard(world, false);
    return succeeded;
}

static int write_file(Memory *memory, const char *path, const Buffer *bytes)
{
    AtomicFile file;
    int error = atomic_file_open(&file, memory, path);
    if (error != 0) {
        return error;
    }
    fwrite(bytes->bytes, 1, bytes->length, file.stream);
    return atomic_file_close(&file, true);
}

static void take_screenshot(tess_world *world, const char *path)
{
    View *view = runtime_view(world);
    view_begin_frame(view, 1);
    runtime_run_draw_systems(world, 1 / tess_rate(world));
    if (world->diagnostics.error_count > 0) {
        return;
    }
    picture_sort(&view->picture);
    Buffer png = {.memory = &world->memory};
    const char *flaw = picture_to_png(&view->picture, &png);
    int error = flaw ? 0 : write_file(&world->memory, path, &png);
    if (flaw || error != 0) {
        diag_error(&world->diagnostics, (Place){0}, "can't write '%s': %s", path,
                   flaw ? flaw : strerror(error));
    }
    buffer_free(&png);
}

tess_status tess_screenshot(tess_world *world, const char *path)
{
    tess_status status = runtime_enter(world, path != NULL, true);
    if (status != TESS_OK) {
        return status;
    }
    if (runtime_require_view(world, "take a screenshot")) {
        take_screenshot(world, path);
    }
    return runtime_leave(world);
}
