#define _XOPEN_SOURCE 700 /* NOLINT: only os asks for POSIX */

#include "os/clock.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

double os_clock_seconds(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double os_clock_worked(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

void os_clock_sleep(double seconds)
{
    struct timespec left = {.tv_nsec = (long)(seconds * 1e9)};
    while (nanosleep(&left, &left) != 0 && errno == EINTR) {
    }
}

int64_t os_clock_date(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * NANOSECONDS_A_SECOND + now.tv_nsec;
}

uint64_t os_clock_noise(void)
{
    return (uint64_t)os_clock_date() ^ (uint64_t)getpid() << 40;
}
