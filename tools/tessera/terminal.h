/* What the command and its world print, and where that goes. */
#ifndef TESSERA_TERMINAL_H
#define TESSERA_TERMINAL_H

#include "tessera/tessera.h"

#include <stdio.h>

/* For tess_world_options.output and .message. */
void terminal_write_output(void *user, const char *text, size_t length);
void terminal_write_message(void *user, tess_message_kind kind, const char *text);

/* For a command whose stdout is data of its own. */
void terminal_mute_scripts(void);

void terminal_mute_reports(void);

/* Mutes reports, and starts each line that scripts print with the prefix. */
void terminal_set_for_tests(const char *prefix);
void terminal_print_indented(const char *prefix, const char *text, size_t length);

/* Errors and warnings then go there, and not to stderr. */
typedef void (*DiagnosticSink)(void *user, bool is_error, const char *path, uint32_t line,
                               uint32_t column, const char *message);
void terminal_divert_diagnostics(DiagnosticSink sink);
DiagnosticSink terminal_diagnostic_sink(void); /* NULL unless they are. */

/* A tess_writer. */
bool terminal_write_to_file(void *file, const char *text, size_t length);

/* A line on stderr, in its place among what went to stdout. */
void terminal_say(const char *text);

/* What is said goes there too, up to so many bytes. It closes the one that it had. */
void terminal_log_to(FILE *file, size_t room);

/* The start of it. */
const char *terminal_last_said(void);

/* Leaves reports out of terminal_reports. */
void terminal_keep_only_warnings(void);

/* The start of the reports and warnings that have been printed since they were last forgotten. */
const char *terminal_reports(void);
void terminal_forget_reports(void);

/* Shows a line on stderr that the next output wipes. */
void terminal_show_progress(int64_t done, int64_t total, double seconds_left);
void terminal_clear_progress(void);

/* The same for a line that someone else has put there, such as a prompt. */
void terminal_hold_line(bool is_held);
bool terminal_line_is_held(void);

#endif
