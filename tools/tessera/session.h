/* A world set up from the command line, and the terminal that it speaks to. */
#ifndef TESSERA_SESSION_H
#define TESSERA_SESSION_H

#include "arguments.h"
#include "tessera/tessera.h"

#include <stdio.h>

/* Loads the scene, with any save, replay and recording. NULL after printing why not. */
tess_world *session_open(const Arguments *arguments);
tess_world *session_open_with_window(const Arguments *arguments);

/* The same with nothing loaded. `files` is NULL, or has the callbacks for them. */
tess_world *session_create(const Arguments *arguments, const tess_world_options *files);

/* False after printing why --record's or --trace's file couldn't be finished. */
bool session_close(tess_world *world);

/* The length of the recording that --replay named. */
int64_t session_replay_steps(void);

/* Prints the world's error unless the status is TESS_OK, which it returns true for. */
bool session_check(const Arguments *arguments, const tess_world *world, tess_status status);

/* For a command whose stdout is data of its own. */
void session_mute_scripts(void);

void session_mute_reports(void);

/* Mutes reports, and starts each line that scripts print with the prefix. */
void session_set_for_tests(const char *prefix);
void session_print_indented(const char *prefix, const char *text, size_t length);

/* Errors and warnings then go there, and not to stderr. */
typedef void (*DiagnosticSink)(void *user, bool is_error, const char *path, uint32_t line,
                               uint32_t column, const char *message);
void session_divert_diagnostics(DiagnosticSink sink);

/* A tess_writer. */
bool session_write_to_file(void *file, const char *text, size_t length);

/* A line on stderr, in its place among what went to stdout. */
void session_say(const char *text);

/* What is said goes there too, up to so many bytes. It closes the one that it had. */
void session_log_to(FILE *file, size_t room);

/* The start of it. */
const char *session_last_said(void);

/* Leaves reports out of session_reports. */
void session_keep_only_warnings(void);

/* The start of the reports and warnings that have been printed since they were last forgotten. */
const char *session_reports(void);
void session_forget_reports(void);

/* Shows a line on stderr that the next output wipes. */
void session_show_progress(int64_t done, int64_t total, double seconds_left);
void session_clear_progress(void);

/* The same for a line that someone else has put there, such as a prompt. */
void session_hold_line(bool is_held);
bool session_line_is_held(void);

#endif
