#include "session.h"

#include "live_console.h"
#include "os/process.h"
#include "trace.h"
#include "watchdog.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static bool progress_shown;
static bool output_shares_terminal;
static bool scripts_muted;
static char reports[1024];
static bool reports_muted;
static bool keeps_only_warnings;
static char last_said[1024];
static FILE *log_file;
static size_t log_room;
static const char *output_prefix = "";
static DiagnosticSink diverted;
static int64_t replay_steps;

void session_show_progress(int64_t done, int64_t total, double seconds_left)
{
    fflush(stdout);
    fprintf(stderr, "\r\033[Ktick %" PRId64 " of %" PRId64 " (%.0f%%), about %.0f s left", done,
            total, 100.0 * (double)done / (double)total, seconds_left);
    session_hold_line(true);
}

void session_hold_line(bool is_held)
{
    if (is_held && !progress_shown) {
        output_shares_terminal = os_process_is_terminal(stdout);
    }
    progress_shown = is_held;
}

bool session_line_is_held(void)
{
    return progress_shown;
}

void session_clear_progress(void)
{
    if (progress_shown) {
        fputs("\r\033[K", stderr);
        progress_shown = false;
    }
}

void session_say(const char *text)
{
    session_clear_progress();
    fflush(stdout);
    fputs(text, stderr);
    snprintf(last_said, sizeof last_said, "%s", text);
    if (log_file && strlen(text) <= log_room) {
        log_room -= strlen(text);
        fputs(text, log_file);
        fflush(log_file);
    }
}

const char *session_last_said(void)
{
    return last_said;
}

void session_log_to(FILE *file, size_t room)
{
    if (log_file) {
        fclose(log_file);
    }
    log_file = file;
    log_room = room;
}

void session_keep_only_warnings(void)
{
    keeps_only_warnings = true;
}

static void write_output(void *user, const char *text, size_t length)
{
    (void)user;
    if (output_shares_terminal) {
        session_clear_progress();
    }
    if (!scripts_muted) {
        session_print_indented(output_prefix, text, length);
    }
}

void session_print_indented(const char *prefix, const char *text, size_t length)
{
    for (const char *end = text + length; text < end;) {
        const char *newline = *prefix ? memchr(text, '\n', (size_t)(end - text)) : NULL;
        size_t line = (size_t)((newline ? newline + 1 : end) - text);
        fputs(prefix, stdout);
        fwrite(text, 1, line, stdout);
        text += line;
    }
}

void session_mute_reports(void)
{
    reports_muted = true;
}

void session_set_for_tests(const char *prefix)
{
    reports_muted = true;
    output_prefix = prefix;
}

void session_divert_diagnostics(DiagnosticSink sink)
{
    diverted = sink;
}

void session_mute_scripts(void)
{
    scripts_muted = true;
}

bool session_write_to_file(void *file, const char *text, size_t length)
{
    return fwrite(text, 1, length, file) == length;
}

static void write_message(void *user, tess_message_kind kind, const char *text)
{
    (void)user;
    if (kind == TESS_MESSAGE_REPORT ? !reports_muted : !diverted) {
        session_say(text);
    }
    if (kind == TESS_MESSAGE_WARNING || !keeps_only_warnings) {
        size_t used = strlen(reports);
        snprintf(reports + used, sizeof reports - used, "%s", text);
    }
}

const char *session_reports(void)
{
    return reports;
}

void session_forget_reports(void)
{
    reports[0] = '\0';
}

bool session_check(const Arguments *arguments, const tess_world *world, tess_status status)
{
    bool timed_out = watchdog_timed_out();
    if (status == TESS_OK || diverted || live_console_has_shown(tess_error(world))) {
        return status == TESS_OK;
    }
    session_say(tess_error(world));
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
        .output = write_output,
        .message = write_message,
        .scripts_running = watchdog_scripts_running,
        .overrides = arguments->overrides,
        .override_count = arguments->override_count,
        .script_bytes = (size_t)arguments->script_mib << 20,
        .seed = arguments->seed,
        .has_seed = arguments->has_seed,
        .profile = arguments->profile || arguments->trace,
        .timed = arguments->trace ? trace_turn : NULL,
        .diagnostic = diverted,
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
        session_say("error: out of memory\n");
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
        session_say(tess_error(world));
    }
    session_clear_progress();
    watchdog_guard(NULL, 0);
    tess_world_destroy(world);
    bool traced = trace_close();
    return traced && recorded;
}
