#include "session.h"

#include "live_console.h"
#include "terminal.h"
#include "trace.h"
#include "watchdog.h"

#include <stdio.h>

static int64_t replay_steps;

bool session_check(const Arguments *arguments, const tess_world *world, tess_status status)
{
    bool timed_out = watchdog_timed_out();
    if (status == TESS_OK || terminal_diagnostic_sink() ||
        live_console_has_shown(tess_error(world))) {
        return status == TESS_OK;
    }
    terminal_say(tess_error(world));
    if (timed_out) {
        fprintf(stderr, "note: it ran past the time limit of %g s, which --script-seconds sets\n",
                arguments->script_seconds);
    }
    return false;
}

/* The recording and the trace come last, so that a start that fails leaves their old files. */
static tess_status start(const Arguments *arguments, tess_world *world, bool with_window)
{
    tess_status status = TESS_OK;
    if (arguments->replay) {
        status = tess_replay(world, arguments->replay, &replay_steps);
    }
    if (status == TESS_OK) {
        status = tess_load(world, arguments->operands[0]);
    }
    if (status == TESS_OK && arguments->load) {
        status = tess_restore(world, arguments->load);
    }
    if (status == TESS_OK && with_window) {
        status = tess_window_open(world);
    }
    if (status == TESS_OK && arguments->record) {
        status = tess_record(world, arguments->record);
    }
    return status;
}

int64_t session_replay_steps(void)
{
    return replay_steps;
}

/* A plain `run` has no way to ask for the past, so it isn't made to pay for keeping it. */
static bool can_rewind(const Arguments *arguments)
{
    int (*command)(const Arguments *) = arguments->command->run;
    if (command == command_run) {
        return arguments->watch || arguments->console;
    }
    return command == command_play || command == command_console || command == command_test;
}

tess_world *session_create(const Arguments *arguments, const tess_world_options *files)
{
    tess_world_options options = {
        .size = sizeof options,
        .output = terminal_write_output,
        .message = terminal_write_message,
        .scripts_running = watchdog_scripts_running,
        .overrides = arguments->overrides,
        .override_count = arguments->override_count,
        .script_bytes = (size_t)arguments->script_mib << 20,
        .seed = arguments->seed,
        .has_seed = arguments->has_seed,
        .profile = arguments->profile || arguments->trace,
        .timed = arguments->trace ? trace_turn : NULL,
        .diagnostic = terminal_diagnostic_sink(),
        .stopped = arguments->console ? live_console_stop : NULL,
        .no_kernels = arguments->no_kernels,
        .history_seconds = can_rewind(arguments) ? arguments->history_seconds : 0,
        .history_bytes = (size_t)arguments->history_mib << 20,
        .no_author_keys = arguments->game_id != NULL,
        .default_id = arguments->game_id,
    };
    if (files) {
        options.user = files->user;
        options.find_file = files->find_file;
        options.read_file = files->read_file;
        options.list_folder = files->list_folder;
    }
    tess_world *world;
    if (tess_world_create(&options, &world) != TESS_OK) {
        terminal_say("error: out of memory\n");
        return NULL;
    }
    watchdog_guard(world, arguments->script_seconds);
    return world;
}

static tess_world *open_world(const Arguments *arguments, bool with_window)
{
    tess_world *world = session_create(arguments, NULL);
    if (!world) {
        return NULL;
    }
    bool started = session_check(arguments, world, start(arguments, world, with_window));
    if (started && arguments->trace) {
        started = trace_open(arguments->trace);
    }
    if (!started) {
        session_close(world);
        return NULL;
    }
    return world;
}

tess_world *session_open(const Arguments *arguments)
{
    return open_world(arguments, false);
}

tess_world *session_open_with_window(const Arguments *arguments)
{
    return open_world(arguments, true);
}

bool session_close(tess_world *world)
{
    bool recorded = !world || tess_record(world, NULL) == TESS_OK;
    if (!recorded) {
        terminal_say(tess_error(world));
    }
    terminal_clear_progress();
    watchdog_guard(NULL, 0);
    tess_world_destroy(world);
    bool traced = trace_close();
    return traced && recorded;
}
