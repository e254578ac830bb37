#include "terminal.h"

#include "os/process.h"

#include <inttypes.h>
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

void terminal_show_progress(int64_t done, int64_t total, double seconds_left)
{
    fflush(stdout);
    fprintf(stderr, "\r\033[Ktick %" PRId64 " of %" PRId64 " (%.0f%%), about %.0f s left", done,
            total, 100.0 * (double)done / (double)total, seconds_left);
    terminal_hold_line(true);
}

void terminal_hold_line(bool is_held)
{
    if (is_held && !progress_shown) {
        output_shares_terminal = os_process_is_terminal(stdout);
    }
    progress_shown = is_held;
}

bool terminal_line_is_held(void)
{
    return progress_shown;
}

void terminal_clear_progress(void)
{
    if (progress_shown) {
        fputs("\r\033[K", stderr);
        progress_shown = false;
    }
}

void terminal_say(const char *text)
{
    terminal_clear_progress();
    fflush(stdout);
    fputs(text, stderr);
    snprintf(last_said, sizeof last_said, "%s", text);
    if (log_file && strlen(text) <= log_room) {
        log_room -= strlen(text);
        fputs(text, log_file);
        fflush(log_file);
    }
}

const char *terminal_last_said(void)
{
    return last_said;
}

void terminal_log_to(FILE *file, size_t room)
{
    if (log_file) {
        fclose(log_file);
    }
    log_file = file;
    log_room = room;
}

void terminal_keep_only_warnings(void)
{
    keeps_only_warnings = true;
}

void terminal_write_output(void *user, const char *text, size_t length)
{
    (void)user;
    if (output_shares_terminal) {
        terminal_clear_progress();
    }
    if (!scripts_muted) {
        terminal_print_indented(output_prefix, text, length);
    }
}

void terminal_print_indented(const char *prefix, const char *text, size_t length)
{
    for (const char *end = text + length; text < end;) {
        const char *newline = *prefix ? memchr(text, '\n', (size_t)(end - text)) : NULL;
        size_t line = (size_t)((newline ? newline + 1 : end) - text);
        fputs(prefix, stdout);
        fwrite(text, 1, line, stdout);
        text += line;
    }
}

void terminal_mute_reports(void)
{
    reports_muted = true;
}

void terminal_set_for_tests(const char *prefix)
{
    reports_muted = true;
    output_prefix = prefix;
}

void terminal_divert_diagnostics(DiagnosticSink sink)
{
    diverted = sink;
}

DiagnosticSink terminal_diagnostic_sink(void)
{
    return diverted;
}

void terminal_mute_scripts(void)
{
    scripts_muted = true;
}

bool terminal_write_to_file(void *file, const char *text, size_t length)
{
    return fwrite(text, 1, length, file) == length;
}

void terminal_write_message(void *user, tess_message_kind kind, const char *text)
{
    (void)user;
    if (kind == TESS_MESSAGE_REPORT ? !reports_muted : !diverted) {
        terminal_say(text);
    }
    if (kind == TESS_MESSAGE_WARNING || !keeps_only_warnings) {
        size_t used = strlen(reports);
        snprintf(reports + used, sizeof reports - used, "%s", text);
    }
}

const char *terminal_reports(void)
{
    return reports;
}

void terminal_forget_reports(void)
{
    reports[0] = '\0';
}
