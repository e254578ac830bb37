#include "bench.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* Some contenders round to f32 at each step and some never do. */
static const double TOLERANCE = 2e-3;

void die(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fflush(stdout);
    fputs("bench: ", stderr);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

void *allocate(size_t count, size_t size)
{
    void *block = calloc(count, size);
    if (!block) {
        die("out of memory");
    }
    return block;
}

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double processor_seconds(void)
{
    return seconds_on(CLOCK_PROCESS_CPUTIME_ID);
}

double wall_seconds(void)
{
    return seconds_on(CLOCK_MONOTONIC);
}

static int compare_samples(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

double median(double *samples, int count)
{
    qsort(samples, (size_t)count, sizeof *samples, compare_samples);
    return (samples[(count - 1) / 2] + samples[count / 2]) / 2;
}

Particle particle_at_start(const Job *job, int index)
{
    double life = job->work == WORK_EXPIRY ? (index % LIFETIME_TICKS + 0.5) * DT : 100.5;
    return (Particle){(float)index * 0.5F, (float)(index % 10) + 0.5F, (float)(index % 13) - 6.5F,
                      (float)(index % 7) - 3.5F,
                      (float)(job->work == WORK_EXPIRY && index >= job->entities
                                  ? (LIFETIME_TICKS - 0.5) * DT
                                  : life)};
}

/* The generator is exact in doubles too, so scenes/start.lua gives the same order in any Lua. */
void shuffle(int *order, int count)
{
    int64_t state = 1;
    for (int i = 0; i < count; i++) {
        state = state * 16807 % 2147483647;
        int64_t other = state % (i + 1);
        order[i] = order[other];
        order[other] = i;
    }
}

void tally_particle(double *sums, Particle particle)
{
    sums[SUM_ENTITIES] += 1;
    sums[SUM_X] += fmaxf(particle.vx, 0) / powf(1 + fabsf(particle.x), 2);
    sums[SUM_Y] += fmaxf(particle.vy, 0) * fabsf(particle.y);
    sums[SUM_SPEED] += fabsf(particle.vx) + fabsf(particle.vy);
    sums[SUM_LIFE] += particle.life;
}

static void check_same_work(const Entrant *first, const Entrant *other)
{
    static const char *const names[SUM_COUNT] = {"entities", "touched", "x", "y", "speed", "life"};
    double expected[SUM_COUNT] = {0};
    double actual[SUM_COUNT] = {0};
    first->contender->tally(first->state, expected);
    other->contender->tally(other->state, actual);
    for (int i = 0; i < SUM_COUNT; i++) {
        double allowed = i <= SUM_TOUCHED ? 0 : TOLERANCE * fabs(expected[i]);
        if (!(fabs(actual[i] - expected[i]) <= allowed)) {
            die("in %s, %s and %s did different work: their sums of %s are %.9g and %.9g",
                first->job->name, first->contender->name, other->contender->name, names[i],
                expected[i], actual[i]);
        }
    }
}

static double time_round(const Entrant *entrant)
{
    const Job *job = entrant->job;
    /* The others have had the caches in the meantime. */
    entrant->contender->run(entrant->state, 1);
    return entrant->contender->run(entrant->state, job->ticks) * 1e9 / job->ticks / job->units;
}

static void report(const Entrant *entrant, const Entrant *first)
{
    if (entrant == first) {
        printf("\n%s: %d entities, ns %s\n", first->job->name, first->job->entities,
               first->job->systems > 1 ? "a system" : "an entity");
    }
    if (entrant->state) {
        printf("  %-24s %10.2f %10.2fx\n", entrant->contender->name, entrant->nanoseconds,
               entrant->nanoseconds / first->nanoseconds);
    } else {
        printf("  %-24s not installed\n", entrant->contender->name);
    }
}

void race(Entrant *entrants, size_t count, int rounds)
{
    double(*samples)[MOST_ROUNDS] = allocate(count, sizeof *samples);
    for (size_t i = 0; i < count; i++) {
        entrants[i].state = entrants[i].contender->open(entrants[i].job);
    }
    for (int round = 0; round < rounds; round++) {
        for (size_t i = 0; i < count; i++) {
            samples[i][round] = entrants[i].state ? time_round(&entrants[i]) : NAN;
        }
    }
    const Entrant *first = entrants;
    for (size_t i = 0; i < count; i++) {
        first = entrants[i].job == first->job ? first : &entrants[i];
        entrants[i].nanoseconds = median(samples[i], rounds);
        if (entrants[i].state && first != &entrants[i]) {
            check_same_work(first, &entrants[i]);
        }
        report(&entrants[i], first);
    }
    for (size_t i = 0; i < count; i++) {
        if (entrants[i].state) {
            entrants[i].contender->close(entrants[i].state);
        }
    }
    free(samples);
}
