/* What is still should cost nothing: worlds ten times apart in size, in which as little moves. */
#include "subject.h"

#include <stdio.h>

enum {
    SETTLING_TICKS = 10,
    SLEEPING_TICKS = 60,
    TICKS = 200,
    VOLLEYS = 10,
};

static Subject *open_scene(const char *name, const char *patch)
{
    char path[4200];
    snprintf(path, sizeof path, "%s/scenes/%s.yaml", BENCHMARK_FOLDER, name);
    Subject *subject = subject_create(patch, false);
    subject_check(subject, tess_load(subject->world, path));
    return subject;
}

static double tick_seconds(Subject *subject, int rounds)
{
    double samples[MOST_ROUNDS];
    subject_run(subject, SETTLING_TICKS);
    for (int i = 0; i < rounds; i++) {
        samples[i] = subject_run(subject, TICKS) / TICKS;
    }
    return median(samples, rounds);
}

static double search_seconds(int entities, int tagged, int rounds)
{
    char lua[100];
    snprintf(lua, sizeof lua, "world.Bench.entities, world.Bench.tagged = %d, %d", entities,
             tagged);
    Subject *subject = open_scene("searches", NULL);
    subject_eval(subject, lua);
    double seconds = tick_seconds(subject, rounds);
    printf("  30 systems search %6d entities, %2d tagged %10.3f\n", entities, tagged,
           seconds * 1e3);
    subject_close(subject);
    return seconds;
}

static void measure_searches(int rounds)
{
    double few = search_seconds(20000, 0, rounds);
    figure("30 searches: time among 200,000 over among 20,000",
           search_seconds(200000, 0, rounds) / few, AT_MOST, 3);
    double before = search_seconds(20000, 32, rounds);
    figure("nearest among 20,000: time for 33 tagged over 32",
           search_seconds(20000, 33, rounds) / before, AT_MOST, 1.5);
    before = search_seconds(200000, 32, rounds);
    figure("nearest among 200,000: time for 33 tagged over 32",
           search_seconds(200000, 33, rounds) / before, AT_MOST, 1.5);
}

#ifdef HAVE_BOX2D

static Subject *open_colliders(const char *layout, int count)
{
    char lua[100];
    snprintf(lua, sizeof lua, "require('still').%s(%d)", layout, count);
    Subject *subject = open_scene("still", NULL);
    subject_eval(subject, lua);
    return subject;
}

static double volley_seconds(Subject *subject, const char *lua)
{
    double started = processor_seconds();
    for (int i = 0; i < VOLLEYS; i++) {
        subject_eval(subject, lua);
        subject_run(subject, 1);
    }
    return (processor_seconds() - started) / VOLLEYS;
}

/* Returns a tick's seconds. */
static double measure_level(int tiles, const char *volley_figure, int rounds)
{
    Subject *subject = open_colliders("level", tiles);
    double tick = tick_seconds(subject, rounds);
    double each[MOST_ROUNDS];
    double after[MOST_ROUNDS];
    for (int i = 0; i < rounds; i++) {
        each[i] = volley_seconds(subject, "require('still').volley(true)");
        after[i] = volley_seconds(subject, "require('still').volley(false)");
    }
    printf("  a ball among %6d tiles %10.3f\n", tiles, tick * 1e3);
    printf("  100 shots there, each pushed at once %10.3f\n", median(each, rounds) * 1e3);
    printf("  100 shots there, spawned first %10.3f\n", median(after, rounds) * 1e3);
    figure(volley_figure, median(each, rounds) / median(after, rounds), AT_MOST, 1.5);
    subject_close(subject);
    return tick;
}

static double heap_seconds(const char *layout, int colliders, int rounds)
{
    double samples[MOST_ROUNDS];
    for (int i = 0; i < rounds; i++) {
        Subject *subject = open_colliders(layout, colliders);
        samples[i] = subject_run(subject, 1);
        subject_close(subject);
    }
    printf("  first tick of %5d colliders, %-6s %10.3f\n", colliders, layout,
           median(samples, rounds) * 1e3);
    return median(samples, rounds);
}

static double sleepers_seconds(int count, int rounds)
{
    Subject *subject = open_colliders("sleepers", count);
    subject_run(subject, SLEEPING_TICKS);
    double tick = tick_seconds(subject, rounds);
    printf("  a ball among %5d sleepers %10.3f\n", count, tick * 1e3);
    subject_close(subject);
    return tick;
}

static void measure_colliders(int rounds)
{
    double few =
        measure_level(25000, "25,000 tiles: time to push each shot at once over later", rounds);
    double many =
        measure_level(250000, "250,000 tiles: time to push each shot at once over later", rounds);
    figure("a ball among 250,000 tiles: ms a tick", many * 1e3, AT_MOST, 1);
    figure("a ball: time among 250,000 tiles over among 25,000", many / few, AT_MOST, 3);
    few = heap_seconds("heap", 2000, rounds);
    figure("a heap of colliders: first tick of 20,000 over 2,000",
           heap_seconds("heap", 20000, rounds) / few, AT_MOST, 15);
    few = heap_seconds("topped", 2000, rounds);
    figure("a body resting on it: first tick of 20,000 over 2,000",
           heap_seconds("topped", 20000, rounds) / few, AT_MOST, 20);
    few = sleepers_seconds(2500, rounds);
    figure("a ball: time among 25,000 sleepers over among 2,500",
           sleepers_seconds(25000, rounds) / few, AT_MOST, 3);
}

#endif

void measure_still(int rounds)
{
    printf("\nstill: ms a tick\n");
#ifdef HAVE_BOX2D
    measure_colliders(rounds);
#endif
    measure_searches(rounds);
}
