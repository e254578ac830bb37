/* What the platformer's ticks cost just after a reload, when its scripts are compiled anew. */
#include "subject.h"

#include <math.h>
#include <stdio.h>

#ifdef HAVE_BOX2D

enum {
    TICKS_BEFORE = 30,
    EARLY_TICKS = 10,
    LATER_TICKS = 60,
};

/* In milliseconds. */
typedef struct Ticks {
    double first, worst_early, later;
} Ticks;

static double time_tick(Subject *subject)
{
    return subject_run(subject, 1) * 1e3;
}

static Ticks reload_in_play(void)
{
    Subject *subject = subject_create(NULL, false);
    subject_check(subject, tess_load(subject->world, BENCHMARK_FOLDER "/../../scenes/platformer"));
    subject_eval(subject, "press('right')");
    subject_run(subject, TICKS_BEFORE);
    subject_check(subject, tess_reload(subject->world));

    Ticks ticks = {.first = time_tick(subject)};
    ticks.worst_early = ticks.first;
    for (int i = 1; i < EARLY_TICKS; i++) {
        ticks.worst_early = fmax(ticks.worst_early, time_tick(subject));
    }
    double later[LATER_TICKS];
    for (int i = 0; i < LATER_TICKS; i++) {
        later[i] = time_tick(subject);
    }
    ticks.later = median(later, LATER_TICKS);
    subject_close(subject);
    return ticks;
}

static double first_tick_excess(int rounds)
{
    double later[MOST_ROUNDS];
    double first[MOST_ROUNDS];
    double worst[MOST_ROUNDS];
    for (int round = 0; round < rounds; round++) {
        Ticks ticks = reload_in_play();
        later[round] = ticks.later;
        first[round] = ticks.first - ticks.later;
        worst[round] = ticks.worst_early - ticks.later;
    }
    double excess = median(first, rounds);
    printf("\nfirst_tick: the platformer after a reload, ms\n");
    printf("  %-52s %10.2f\n", "a later tick", median(later, rounds));
    printf("  %-52s %10.2f\n", "the first, less a later one", excess);
    printf("  %-52s %10.2f\n", "the worst of the first ten, less a later one",
           median(worst, rounds));
    return excess;
}

#else

static double first_tick_excess(int rounds)
{
    (void)rounds;
    printf("\nfirst_tick: the platformer needs Box2D, which this build lacks\n");
    return NAN;
}

#endif

void measure_first_tick(int rounds)
{
    figure("the first tick after a reload: ms more than a later one", first_tick_excess(rounds),
           AT_MOST, 5);
}
