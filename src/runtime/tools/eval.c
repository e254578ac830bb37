/* The console's statements, and the commands by which they reach back into the runtime. */
#include "runtime/tools/eval.h"

#include "os/disk.h"
#include "os/path.h"
#include "runtime/history/rewind.h"
#include "runtime/requests.h"
#include "runtime/saving.h"
#include "runtime/tools/stop.h"
#include "runtime/transition.h"

#include <string.h>

static tess_world *suspend(void *context)
{
    runtime_set_script_limits(context, false);
    field_log_look(context, "the console", NULL);
    return context;
}

static bool resume(tess_world *world, Buffer *error)
{
    bool succeeded = runtime_flush(world, error) == TESS_OK;
    runtime_set_script_limits(world, true);
    return succeeded;
}

static bool hook_step(void *context, Buffer *error)
{
    field_log_look(context, "the console", NULL);
    runtime_step(context);
    return resume(context, error);
}

/* What the statement has asked for so far names things of the world that is about to go. */
static bool hook_reload(void *context, Buffer *error)
{
    if (requests_serve(suspend(context))) {
        transition_reload(context);
    }
    return resume(context, error);
}

/* Saves are YAML too, so a slip of the Tab key could cost a scene. */
static bool looks_like_source(tess_world *world, const char *path)
{
    bool is_yaml = path_has_extension(path, ".yaml") || path_has_extension(path, ".yml");
    Buffer bytes = {.memory = &world->memory};
    bool is_source = (is_yaml || path_has_extension(path, ".lua")) &&
                     fs_read(&DISK_FS, path, MAX_FILE_BYTES, &bytes) == 0 && bytes.length > 0 &&
                     !strstr(bytes.bytes, "\ntessera: save");
    buffer_free(&bytes);
    return is_source;
}

static bool hook_save(void *context, const char *path, Buffer *error)
{
    tess_world *world = suspend(context);
    if (looks_like_source(world, path)) {
        diag_error(&world->diagnostics, (SourceLoc){0},
                   "'%s' looks like a scene or a script, so it won't be written over", path);
    } else {
        saving_write(world, path);
    }
    return resume(context, error);
}

static bool hook_restore(void *context, const char *path, Buffer *error)
{
    if (requests_serve(suspend(context))) {
        transition_restore(context, path);
    }
    return resume(context, error);
}

static bool hook_rewind(void *context, int64_t steps, Buffer *error)
{
    tess_world *world = suspend(context);
    if (!requests_serve(world)) {
        return resume(world, error);
    }
    if (steps < 0) {
        rewind_to_edit(world);
    } else {
        rewind_by(world, steps);
    }
    return resume(world, error);
}

static bool hook_redo(void *context, int64_t steps, Buffer *error)
{
    if (requests_serve(suspend(context))) {
        rewind_redo(context, steps);
    }
    return resume(context, error);
}

const ConsoleHooks EVAL_CONSOLE_HOOKS = {hook_step,    hook_reload, hook_save,
                                         hook_restore, hook_rewind, hook_redo};

static bool open_console(tess_world *world)
{
    Vm *console = vm_create_console(&world->vm_config, false);
    if (!console) {
        return diag_out_of_memory(&world->diagnostics);
    }
    vm_move_console(console, world->current.definition, world->current.instance);
    world->console = console;
    return true;
}

static EvalResult run_statement(tess_world *world, const char *lua)
{
    VmConfig *config = &world->vm_config;
    bool was_recording = config->is_recording;
    config->is_recording = world->recorder && world->options.stopped;
    field_log_look(world, "the host", NULL);
    runtime_set_script_limits(world, true);
    EvalResult result =
        vm_eval(vm_for_statements(world->current.scripts, world->console), lua, strlen(lua));
    runtime_set_script_limits(world, false);
    config->is_recording = was_recording;
    atomic_store(&config->interrupted, false);
    field_log_look(world, "the console", NULL);
    /* At a stop they wait, with the script's own, for the end of the tick. */
    if (world->is_stopped) {
        runtime_note_write(world); /* It ran among the scripts, whose writes nothing notes. */
    } else {
        requests_serve(world);
        player_follow(world, true);
    }
    return result;
}

tess_status tess_eval(tess_world *world, const char *lua)
{
    tess_status status = stop_enter(world, lua != NULL);
    if (status != TESS_OK || !lua) {
        return status;
    }
    EvalResult result = EVAL_FAILED;
    if (world->console || open_console(world)) {
        result = run_statement(world, lua);
    }
    if (result == EVAL_INCOMPLETE) {
        diag_error(&world->diagnostics, (SourceLoc){0}, "the statement is unfinished");
    }
    status = runtime_leave(world);
    return result == EVAL_INCOMPLETE ? TESS_INCOMPLETE : status;
}

tess_status tess_complete(tess_world *world, const char *lua, tess_writer write, void *user)
{
    tess_status status = stop_enter(world, lua && write);
    if (status != TESS_OK) {
        return status;
    }
    Buffer names = {.memory = &world->memory};
    if (world->console || open_console(world)) {
        runtime_set_script_limits(world, true);
        vm_complete(vm_for_statements(world->current.scripts, world->console), lua, &names);
        runtime_set_script_limits(world, false);
    }
    return runtime_leave_writing(world, &names, write, user);
}
