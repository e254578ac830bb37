/* The way into and out of every public call, and the errors and messages that it leaves. */
#include "runtime/runtime.h"

#include <stdio.h>

const char *tess_error(const tess_world *world)
{
    if (!world) {
        return "error: the world is NULL\n";
    }
    return world->error.failed ? "error: out of memory\n" : buffer_string(&world->error);
}

Buffer *runtime_error_begin(tess_world *world)
{
    buffer_clear(&world->error);
    buffer_add(&world->error, "error: ");
    return &world->error;
}

tess_status runtime_error_end(tess_world *world, tess_status status)
{
    buffer_add(&world->error, "\n");
    return status;
}

tess_status runtime_fail(tess_world *world, tess_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(runtime_error_begin(world), format, arguments);
    va_end(arguments);
    return runtime_error_end(world, status);
}

tess_status runtime_enter(tess_world *world, bool arguments_valid, bool needs_scene)
{
    if (!world) {
        return TESS_INVALID_ARGUMENT;
    }
    if (!arguments_valid) {
        return runtime_fail(world, TESS_INVALID_ARGUMENT, "an argument is NULL");
    }
    if (world->busy) {
        return runtime_fail(world, TESS_BUSY,
                            "this can't be called from one of the world's callbacks");
    }
    if (needs_scene && !world->current.instance) {
        return runtime_fail(world, TESS_INVALID_ARGUMENT, "no scene is loaded");
    }
    world->busy = true;
    world->vm_config.was_interrupted = false;
    /* Numbers read and print the same, in C and in Lua, whatever locale the host has set. */
    world->host_locale = os_locale_use(world->c_locale);
    return TESS_OK;
}

/* The host's callbacks run in the host's locale. */
static void tell(const tess_world *world, const Diagnostic *diagnostic)
{
    tess_message_kind kind =
        diagnostic->severity == SEVERITY_WARNING ? TESS_MESSAGE_WARNING : TESS_MESSAGE_REPORT;
    if (world->options.message) {
        os_locale_use(world->host_locale);
        world->options.message(world->options.user, kind, diagnostic->rendered);
        os_locale_use(world->c_locale);
    } else {
        fputs(diagnostic->rendered, stderr);
    }
}

static tess_status status_of_errors(const tess_world *world)
{
    if (world->diagnostics.error_count == 0) {
        return TESS_OK;
    }
    if (world->vm_config.was_interrupted) {
        return TESS_INTERRUPTED;
    }
    return world->diagnostics.out_of_memory ? TESS_OUT_OF_MEMORY : TESS_ERROR;
}

tess_status runtime_flush(tess_world *world, Buffer *errors)
{
    Diagnostics *diagnostics = &world->diagnostics;
    if (world->player.is_in_past) {
        player_leave_past(world); /* A rewind has failed. */
    }
    if (diagnostics->list.count == 0 && diagnostics->error_count == 0) {
        return TESS_OK;
    }
    for (uint32_t i = 0; i < diagnostics->list.count; i++) {
        const Diagnostic *entry = &diagnostics->list.items[i];
        if (entry->severity != SEVERITY_ERROR) {
            tell(world, entry);
        }
        if (entry->severity != SEVERITY_INFO && world->options.diagnostic) {
            world->options.diagnostic(world->options.user, entry->severity == SEVERITY_ERROR,
                                      entry->path, entry->line, entry->column, entry->message);
        }
    }
    tess_status status = status_of_errors(world);
    if (status != TESS_OK) {
        buffer_clear(errors);
        diag_render_errors(diagnostics, errors);
    }
    diag_clear(diagnostics);
    return status;
}

tess_status runtime_leave(tess_world *world)
{
    ASSERT(world->busy);
    tess_status status = runtime_flush(world, &world->error);
    os_locale_use(world->host_locale);
    world->busy = world->awaits_call = world->is_stopped;
    return status;
}

tess_status runtime_leave_writing(tess_world *world, Buffer *text, tess_writer write, void *user)
{
    if (text->failed) {
        diag_out_of_memory(&world->diagnostics);
    } else if (world->diagnostics.error_count == 0 && write &&
               !write(user, buffer_string(text), text->length)) {
        diag_error(&world->diagnostics, (SourceLoc){0}, "the output couldn't be written");
    }
    buffer_free(text);
    return runtime_leave(world);
}
