#define _XOPEN_SOURCE 700 /* NOLINT: only os asks for POSIX */

#include "os/standard_input.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

bool standard_input_await(double seconds)
{
    return poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, (int)(seconds * 1e3)) >
           0;
}

size_t standard_input_read(char *bytes, size_t room)
{
    ssize_t count;
    do {
        count = read(STDIN_FILENO, bytes, room);
    } while (count < 0 && errno == EINTR);
    return count > 0 ? (size_t)count : 0;
}
