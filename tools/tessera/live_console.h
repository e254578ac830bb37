/* `--console`: statements from standard input, carried out between the ticks of a running world and
 * at its stops. A process has one standard input, and so one of these. */
#ifndef TESSERA_LIVE_CONSOLE_H
#define TESSERA_LIVE_CONSOLE_H

#include "session.h"

/* Keeps a window alive at a stop. It takes about a frame, and returns false to go on. */
typedef bool (*StopFrame)(void *user, const char *error, const char *report);

/* It does nothing without --console, and then nor do the others. `frame` may be NULL. False after
 * printing why not. */
bool live_console_open(const Arguments *arguments, tess_world *world, StopFrame frame, void *user);
void live_console_close(void);

/* Carries out the statements that have arrived. */
void live_console_serve(void);

/* Whether Ctrl-D on a terminal has asked to leave. The end of a pipe asks nothing. */
bool live_console_has_left(void);

/* Whether these are just the errors that stops have shown since this was last asked. */
bool live_console_has_shown(const char *errors);

/* For tess_world_options.stopped. */
void live_console_stop(void *user, const char *error, const char *report);

#endif
