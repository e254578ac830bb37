/* What belongs to the whole process, and so to the command. The library has none of this. */
#ifndef OS_PROCESS_H
#define OS_PROCESS_H

#include <stdbool.h>
#include <stdio.h>

/* Makes the standard streams safe to use. Call it first. */
void os_process_prepare(void);

/* From now on a write to a pipe that nobody reads only fails, and doesn't end the process. */
void os_process_outlive_readers(void);

bool os_process_is_terminal(FILE *stream);

/* Sets a variable of the environment. */
bool os_process_set_variable(const char *name, const char *value);

/* Writes the line to stderr and ends with status 1. A signal's handler may call it. */
_Noreturn void os_process_abandon(const char *line);

#endif
