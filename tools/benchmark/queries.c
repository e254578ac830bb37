/* `changed`, world:where and `order_by`, each against what one would write without it. */
#include "subject.h"

#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum {
    PARTICLES = 100000,
    WORKERS = 10000,
    SPOTS = 10000,
    TICKS = 20,
};

static void *open_scene(const Job *job)
{
    return subject_open(job, false);
}

static void *open_unnoticed(const Job *job)
{
    Subject *subject = subject_open(job, false);
    subject_eval(subject, "world:system('notice').enabled = false");
    return subject;
}

static void *open_by_hand(const Job *job, bool no_kernels)
{
    Job by_hand = *job;
    by_hand.name = "where_by_hand";
    return subject_open(&by_hand, no_kernels);
}

static void *open_by_hand_on_vm(const Job *job)
{
    return open_by_hand(job, true);
}

static void *open_by_hand_compiled(const Job *job)
{
    return open_by_hand(job, false);
}

static void tally(void *state, double *sums)
{
    sums[SUM_TOUCHED] = strtod(subject_eval(state, "world.Bench.touched"), NULL);
}

static const Contender SCENE = {"Tessera", open_scene, subject_run, tally, subject_close};
static const Contender UNNOTICED = {"the writes alone", open_unnoticed, subject_run, tally,
                                    subject_close};
static const Contender BY_HAND = {"an index in Lua", open_by_hand_on_vm, subject_run, tally,
                                  subject_close};
static const Contender BY_HAND_COMPILED = {"the same, compiled", open_by_hand_compiled, subject_run,
                                           tally, subject_close};

/* The visits count against `changed` here, though its target leaves them out. */
static void measure_changed(int rounds)
{
    Job changed = {"changed", WORK_MOVE, PARTICLES, 1, TICKS, PARTICLES};
    Job move = {"move", WORK_MOVE, PARTICLES, 1, TICKS, PARTICLES};
    Entrant entrants[] = {
        {.contender = &SCENE, .job = &changed},
        {.contender = &UNNOTICED, .job = &changed},
        {.contender = &TESSERA, .job = &move},
    };
    race(entrants, COUNT_OF(entrants), rounds);
    figure("changed, 1% of 100,000: time with its visits over move's",
           (entrants[0].nanoseconds - entrants[1].nanoseconds) / entrants[2].nanoseconds, AT_MOST,
           3);
}

/* Both sizes give as many results a tick, so both are timed by the result. */
static void measure_where(int rounds)
{
    Job few = {"where", WORK_MOVE, WORKERS, 1, TICKS, WORKERS};
    Job many = {"where", WORK_MOVE, 10 * WORKERS, 1, TICKS, WORKERS};
    Entrant entrants[] = {
        {.contender = &SCENE, .job = &few},
        {.contender = &BY_HAND, .job = &few},
        {.contender = &BY_HAND_COMPILED, .job = &few},
        {.contender = &SCENE, .job = &many},
    };
    race(entrants, COUNT_OF(entrants), rounds);
    figure("where: time over that of an index kept in Lua",
           entrants[0].nanoseconds / entrants[1].nanoseconds, AT_MOST, 1.5);
    figure("where: time of a call among ten times the workers",
           entrants[3].nanoseconds / entrants[0].nanoseconds, AT_MOST, 2);
}

static void measure_order(int rounds)
{
    Job job = {"order", WORK_MOVE, SPOTS, 1, TICKS / 2, SPOTS};
    Entrant entrants[] = {
        {.contender = &SCENE, .job = &job},
        {.contender = &LUA_SORT, .job = &job},
    };
    race(entrants, COUNT_OF(entrants), rounds);
    figure("order_by: time over that of sorting in stock Lua",
           entrants[0].nanoseconds / entrants[1].nanoseconds, AT_MOST, 0.1);
}

void measure_queries(int rounds)
{
    measure_changed(rounds);
    measure_where(rounds);
    measure_order(rounds);
}
