/* A world's lifetime, and what its scripts are given to reach the host with. */
#include "os/disk.h"
#include "runtime/host/arguments.h"
#include "runtime/host/frame.h"
#include "runtime/host/functions.h"
#include "runtime/host/ids.h"
#include "runtime/host/snapshots.h"
#include "runtime/host/systems.h"
#include "runtime/runtime.h"
#include "runtime/timing.h"
#include "runtime/tools/eval.h"
#include "runtime/tools/stop.h"
#include "runtime/window/display.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_SCRIPT_BYTES ((size_t)2 << 30)
#define DEFAULT_HISTORY_BYTES ((size_t)256 << 20)

const char *tess_version(void)
{
    return TESSERA_VERSION;
}

/* The host's callbacks run in the host's locale. */
static void print(void *context, const char *text, size_t length)
{
    const tess_world *world = context;
    if (world->vm_config.is_rerunning) {
        return;
    }
    if (world->options.output) {
        os_locale_use(world->host_locale);
        world->options.output(world->options.user, text, length);
        os_locale_use(world->c_locale);
    } else {
        fwrite(text, 1, length, stdout);
    }
}

bool runtime_set_script_limits(tess_world *world, bool on)
{
    bool was_on = world->scripts_running;
    world->scripts_running = on;
    size_t uncharged = world->scene_bytes + world->history.keyframes.memory.derivation_bytes;
    world->memory.limit = on ? uncharged + world->options.script_bytes : 0;
    if (world->options.scripts_running && (on || was_on)) {
        world->options.scripts_running(world->options.user, on);
    }
    return was_on;
}

static void renew_time(void *context)
{
    const tess_world *world = context;
    runtime_set_script_limits(context, world->scripts_running);
}

static void *instance_of(void *context, const Module *module)
{
    return host_functions_owns(module)
               ? (void *)module
               : modules_instance(((const tess_world *)context)->current.modules, module);
}

static bool copy_overrides(tess_world *world)
{
    tess_world_options *options = &world->options;
    const char *const *given = options->overrides;
    size_t count = options->override_count;
    const char **copies = mem_zeroed(&world->memory, count, sizeof *copies);
    options->overrides = copies;
    options->override_count = 0;
    if (!copies) {
        return false;
    }
    for (; options->override_count < count; options->override_count++) {
        copies[options->override_count] =
            mem_string(&world->memory, given[options->override_count]);
        if (!copies[options->override_count]) {
            return false;
        }
    }
    return true;
}

static bool read_options(const tess_world_options *given, tess_world_options *options)
{
    *options = (tess_world_options){0};
    if (given && !arguments_read_sized(given, options, sizeof *options)) {
        return false;
    }
    for (size_t i = 0; i < options->override_count; i++) {
        if (!options->overrides || !options->overrides[i]) {
            return false;
        }
    }
    if (!(options->history_seconds >= 0)) {
        return false;
    }
    if (!options->find_file != !options->read_file ||
        !options->find_file != !options->list_folder) {
        return false;
    }
    if (options->default_id &&
        !slot_name_is_valid(options->default_id, strlen(options->default_id))) {
        return false;
    }
    if (options->history_bytes == 0) {
        options->history_bytes = DEFAULT_HISTORY_BYTES;
    }
    if (options->script_bytes == 0) {
        options->script_bytes = DEFAULT_SCRIPT_BYTES;
    } else if (options->script_bytes > SIZE_MAX / 8) {
        options->script_bytes = SIZE_MAX / 8;
    }
    return true;
}

tess_status tess_world_create(const tess_world_options *options, tess_world **out)
{
    tess_world_options checked;
    if (out) {
        *out = NULL;
    }
    if (!out || !read_options(options, &checked)) {
        return TESS_INVALID_ARGUMENT;
    }
    tess_world *world = malloc(sizeof *world);
    if (!world) {
        return TESS_OUT_OF_MEMORY;
    }
    Memory *memory = &world->memory;
    *world = (tess_world){
        .options = checked,
        .memory = {.slabs = slab_size_limit() > 0 ? &world->slabs : NULL},
        .diagnostics = {.memory = memory},
        .error = {.memory = memory},
        .vm_config = {.memory = memory,
                      .diagnostics = &world->diagnostics,
                      .script_bytes = checked.script_bytes,
                      .no_kernels = checked.no_kernels,
                      .profile = checked.profile,
                      .slots_folder = {.memory = memory},
                      .fs = &world->vm_config.test_edits.fs,
                      .test_edits = test_edits_over(&DISK_FS, memory),
                      .context = world,
                      .print = print,
                      .renew_time = renew_time,
                      .console = EVAL_CONSOLE_HOOKS,
                      .log_changes = field_log_follow,
                      .stopped = checked.stopped ? stop_tell_host : NULL,
                      .may_stop = checked.stopped != NULL,
                      .modules = MODULES,
                      .instance_of = instance_of},
        .watcher = {.memory = memory},
        .c_locale = os_locale_create_c(),
    };
    if (checked.find_file) {
        world->host_files = host_files_of(world);
        world->vm_config.test_edits = test_edits_over(&world->host_files.fs, memory);
    }
    if (checked.default_id) {
        world->options.default_id =
            memcpy(world->default_id, checked.default_id, strlen(checked.default_id) + 1);
    }
    history_prepare(&world->history, checked.history_bytes);
    if (!copy_overrides(world) || !world->c_locale) {
        tess_world_destroy(world);
        return TESS_OUT_OF_MEMORY;
    }
    *out = world;
    return TESS_OK;
}

void runtime_free_version(SceneVersion *version)
{
    Vm *scripts = version->scripts;
    version->scripts = NULL;
    modules_end_instances(version->modules);
    instance_free(version->instance);
    modules_free(version->modules);
    host_systems_unbind(version->host_systems);
    vm_free(scripts);
    definition_free(version->definition);
    *version = (SceneVersion){0};
}

void tess_world_destroy(tess_world *world)
{
    if (!world || world->busy) {
        return;
    }
    if (world->current.instance && runtime_enter(world, true, true) == TESS_OK) {
        player_follow(world, true);
        runtime_leave(world);
    }
    player_free(&world->player);
    Vm *console = world->console;
    world->console = NULL;
    vm_free(console);
    runtime_free_version(&world->current);
    host_snapshots_free(&world->host_api);
    host_frame_free(world->host_api.frame);
    history_free(&world->history);
    ids_free(&world->host_api);
    host_systems_free(&world->host_api);
    host_functions_free(&world->host_api);
    mem_free(world->host_api.matches.items);
    display_free(world->display);
    input_reset_controls(&world->controls);
    recorder_close(world->recorder, &world->diagnostics);
    replay_free(world->replay);
    for (size_t i = 0; i < world->options.override_count; i++) {
        mem_free((char *)world->options.overrides[i]);
    }
    mem_free((void *)world->options.overrides);
    mem_free(world->first_scene);
    requests_clear(&world->vm_config.requests);
    buffer_free(&world->vm_config.slots_folder);
    timing_free_totals(world);
    field_log_clear(&world->field_log);
    watcher_free(&world->watcher);
    diag_clear(&world->diagnostics);
    buffer_free(&world->error);
    os_locale_free(world->c_locale);
    slab_release_all(&world->slabs);
    free(world);
}
