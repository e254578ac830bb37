/* Every run is whole and fresh: reading the source, set-up, compiling and all the ticks. */
#include "programs.h"

#include "child.h"
#include "subject.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    TICKS = 100, /* The programs print their checksums in the last. */
};

const char *const PROGRAM_NAMES[PROGRAM_COUNT] = {
    "battle", "billiards", "boids",  "buffs", "cloth",  "economy",
    "guards", "paths",     "quests", "rts",   "towers", "wildfire",
};

typedef struct Run {
    double seconds; /* NaN if the interpreter isn't installed. */
    char checksum[256];
} Run;

/* Each over the twin's speed on Lua 5.4. */
typedef struct Speeds {
    double tessera, vm, luajit;
} Speeds;

static Run run_scene(const char *name, bool no_kernels)
{
    char path[4200];
    snprintf(path, sizeof path, "%s/programs/%s", BENCHMARK_FOLDER, name);
    double started = processor_seconds();
    Subject *subject = subject_create(NULL, no_kernels);
    subject_check(subject, tess_load(subject->world, path));
    subject_run(subject, TICKS);
    Run run = {.seconds = processor_seconds() - started};
    snprintf(run.checksum, sizeof run.checksum, "%s", subject->printed);
    subject_close(subject);
    return run;
}

static Run run_twin(const char *name, const char *interpreter, const char *options)
{
    char text[4400];
    snprintf(text, sizeof text,
             "cd '%s' && command -v %s && exec %s %s baselines/time_twin.lua programs/%s/twin.lua",
             BENCHMARK_FOLDER, interpreter, interpreter, options, name);
    Child child = child_start(text);
    Run run = {.seconds = NAN};
    bool installed = fgets(text, sizeof text, child.output) != NULL;
    if (installed) {
        if (!fgets(run.checksum, sizeof run.checksum, child.output) ||
            !fgets(text, sizeof text, child.output)) {
            die("the twin of %s stopped on %s", name, interpreter);
        }
        run.seconds = strtod(text, NULL);
    }
    child_end(&child);
    return run;
}

static void check_checksum(const char *name, const Run *tessera, const char *rival, const Run *run)
{
    if (strcmp(run->checksum, tessera->checksum) != 0) {
        die("in %s, Tessera and %s did different work. They printed:\n%s%s", name, rival,
            tessera->checksum, run->checksum);
    }
}

/* A twin is timed with its interpreter's own math.random, so one that calls it ends elsewhere than
 * its program. That one must agree when it runs again with the world's numbers. */
static void check_twin(const char *name, const Run *tessera, const char *interpreter,
                       const Run *timed)
{
    if (isnan(timed->seconds) || strcmp(timed->checksum, tessera->checksum) == 0) {
        return;
    }
    Run again = run_twin(name, interpreter, "-e 'dofile \"baselines/world_random.lua\"'");
    check_checksum(name, tessera, interpreter, &again);
}

static void print_cell(double value, int decimals)
{
    if (isnan(value)) {
        printf(" %12s", "-");
    } else {
        printf(" %12.*f", decimals, value);
    }
}

static void print_row(const char *label, double twin_milliseconds, Speeds speeds)
{
    printf("  %-16s", label);
    print_cell(twin_milliseconds, 0);
    print_cell(speeds.tessera, 2);
    print_cell(speeds.vm, 2);
    print_cell(speeds.luajit, 2);
    putchar('\n');
    fflush(stdout);
}

/* Ratios are taken within a round, since a machine's speed drifts from one to the next. */
static Speeds race_program(const char *name, int rounds)
{
    double twin_seconds[MOST_ROUNDS];
    double tessera_speeds[MOST_ROUNDS];
    double vm_speeds[MOST_ROUNDS];
    double luajit_speeds[MOST_ROUNDS];
    for (int round = 0; round < rounds; round++) {
        Run tessera = run_scene(name, false);
        Run twin = run_twin(name, "lua5.4", "");
        Run luajit = run_twin(name, "luajit", "");
        Run vm = run_scene(name, true);
        check_checksum(name, &tessera, "--no-kernels", &vm);
        if (round == 0) {
            check_twin(name, &tessera, "lua5.4", &twin);
            check_twin(name, &tessera, "luajit", &luajit);
        }
        twin_seconds[round] = twin.seconds;
        tessera_speeds[round] = twin.seconds / tessera.seconds;
        vm_speeds[round] = twin.seconds / vm.seconds;
        luajit_speeds[round] = twin.seconds / luajit.seconds;
    }
    Speeds speeds = {median(tessera_speeds, rounds), median(vm_speeds, rounds),
                     median(luajit_speeds, rounds)};
    print_row(name, median(twin_seconds, rounds) * 1e3, speeds);
    return speeds;
}

static Speeds geometric_mean(const Speeds *all, int count)
{
    Speeds mean = {1, 1, 1};
    for (int i = 0; i < count; i++) {
        mean.tessera *= pow(all[i].tessera, 1.0 / count);
        mean.vm *= pow(all[i].vm, 1.0 / count);
        mean.luajit *= pow(all[i].luajit, 1.0 / count);
    }
    return mean;
}

static Speeds worst_of(const Speeds *all, int count)
{
    Speeds worst = all[0];
    for (int i = 1; i < count; i++) {
        worst.tessera = fmin(worst.tessera, all[i].tessera);
        worst.vm = fmin(worst.vm, all[i].vm);
        worst.luajit = fmin(worst.luajit, all[i].luajit);
    }
    return worst;
}

void measure_programs(const bool chosen[PROGRAM_COUNT], int rounds)
{
    Speeds all[PROGRAM_COUNT];
    int count = 0;
    for (int i = 0; i < PROGRAM_COUNT; i++) {
        if (!chosen[i]) {
            continue;
        }
        if (count == 0) {
            printf("\nprograms: speed over the twin's on Lua 5.4, for %d ticks\n", TICKS);
            printf("  %-16s %12s %12s %12s %12s\n", "", "Lua 5.4, ms", "Tessera", "--no-kernels",
                   "LuaJIT");
        }
        all[count++] = race_program(PROGRAM_NAMES[i], rounds);
    }
    if (count < 2) {
        return;
    }
    Speeds mean = geometric_mean(all, count);
    Speeds worst = worst_of(all, count);
    print_row("geometric mean", NAN, mean);
    print_row("worst", NAN, worst);
    if (count == PROGRAM_COUNT) {
        figure("programs: speed over Lua 5.4's, geometric mean", mean.tessera, AT_LEAST, 4);
        figure("programs: speed over Lua 5.4's, the worst", worst.tessera, AT_LEAST, 1.5);
    }
}
