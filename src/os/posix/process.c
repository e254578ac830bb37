#define _XOPEN_SOURCE 700 /* NOLINT: only os asks for POSIX */

#include "os/process.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Otherwise the next file opened would take a closed stream's number, and all that is printed. Each
 * is opened the wrong way round, so that using it still fails. */
static void reserve_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0) {
            (void)open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}

void os_process_prepare(void)
{
    reserve_closed_streams();
    /* A full quota should be an error that leaves the old save, like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
}

void os_process_outlive_readers(void)
{
    signal(SIGPIPE, SIG_IGN);
}

bool os_process_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

bool os_process_set_variable(const char *name, const char *value)
{
    return setenv(name, value, true) == 0;
}

void os_process_abandon(const char *line)
{
    _exit(write(STDERR_FILENO, line, strlen(line)) > 0 ? 1 : 2);
}
