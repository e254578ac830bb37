#include "os/clock.h"

#include <math.h>
#include <windows.h>

double os_clock_seconds(void)
{
    LARGE_INTEGER count;
    LARGE_INTEGER frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

/* Windows counts in tenths of microseconds. */
static int64_t tenths_of(FILETIME time)
{
    return (int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
}

double os_clock_worked(void)
{
    FILETIME created;
    FILETIME ended;
    FILETIME in_kernel = {0};
    FILETIME in_program = {0};
    GetProcessTimes(GetCurrentProcess(), &created, &ended, &in_kernel, &in_program);
    return (double)(tenths_of(in_kernel) + tenths_of(in_program)) * 1e-7;
}

void os_clock_sleep(double seconds)
{
    Sleep((DWORD)ceil(seconds * 1e3));
}

int64_t os_clock_date(void)
{
    FILETIME now; /* From 1601. */
    GetSystemTimeAsFileTime(&now);
    return (tenths_of(now) - INT64_C(116444736000000000)) * 100;
}

uint64_t os_clock_noise(void)
{
    return (uint64_t)os_clock_date() ^ (uint64_t)GetCurrentProcessId() << 40;
}
