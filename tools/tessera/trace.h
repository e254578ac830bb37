/* --trace: each system's turns in the Chrome trace format, which Perfetto and chrome://tracing
 * open. */
#ifndef TESSERA_TRACE_H
#define TESSERA_TRACE_H

#include <stdbool.h>

/* These are false after printing why the file can't be written. Closing none is fine. */
bool trace_open(const char *path);
bool trace_close(void);

/* For tess_world_options.timed. */
void trace_turn(void *user, const char *system, double began, double seconds);

#endif
