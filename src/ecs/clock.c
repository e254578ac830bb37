/* Converts between ticks and seconds. */
#include "ecs/clock.h"

#include <math.h>

double clock_seconds(const Clock *clock)
{
    return clock->seconds_at_rate_change +
           (double)(clock->unpaused - clock->unpaused_at_rate_change) / clock->rate;
}

int64_t clock_ticks_in(const Clock *clock, double seconds)
{
    double ticks = round(seconds * clock->rate);
    return ticks < (double)LONGEST_WAIT ? (int64_t)ticks : LONGEST_WAIT;
}
