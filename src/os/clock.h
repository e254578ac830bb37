/* The time. This includes nothing of ours, so base may use it. */
#ifndef OS_CLOCK_H
#define OS_CLOCK_H

#include <stdint.h>

#define NANOSECONDS_A_SECOND INT64_C(1000000000)

/* Seconds since some moment. It never goes back. */
double os_clock_seconds(void);

/* Seconds of processor time that the process has taken. */
double os_clock_worked(void);

/* Waits for that long, which is less than a second, whatever signals come. */
void os_clock_sleep(double seconds);

/* Nanoseconds since 1970, by the clock that dates files. */
int64_t os_clock_date(void);

/* For seeds: it differs between runs, even those that start at once. Its bits aren't mixed. */
uint64_t os_clock_noise(void);

#endif
