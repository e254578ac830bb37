/* A world's time, which passes in ticks. */
#ifndef ECS_CLOCK_H
#define ECS_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

/* Delays and intervals are cut to this many ticks, so sums of them never overflow. */
#define LONGEST_WAIT ((int64_t)1 << 53)

typedef struct Clock {
    int64_t tick;     /* Ticks completed. */
    int64_t unpaused; /* Those of them in which time passed. Delays and `every` count these. */
    double rate;
    /* Time is counted from the last change of rate, not summed, so that it doesn't drift. */
    int64_t unpaused_at_rate_change;
    double seconds_at_rate_change;
    bool paused;
} Clock;

double clock_seconds(const Clock *clock);

/* The nearest whole number of ticks. */
int64_t clock_ticks_in(const Clock *clock, double seconds);

#endif
