/* Reads the process's standard input without holding it up. */
#ifndef OS_STANDARD_INPUT_H
#define OS_STANDARD_INPUT_H

#include <stdbool.h>
#include <stddef.h>

/* Whether a read would return at once, with bytes or at the end. It waits for that no longer than
 * `seconds`, or until a signal comes. */
bool standard_input_await(double seconds);

/* Returns the number of bytes, which is zero at the end and after an error. */
size_t standard_input_read(char *bytes, size_t room);

#endif
