/* The workloads, and the targets that each is held to. */
#include "programs.h"
#include "subject.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum {
    ENTITIES = 100000,
    MILLION = 1000000,
    TICKS = 8,
    DEFAULT_ROUNDS = 7,
};

typedef struct Times {
    double tessera, vm, tables, luajit, entt, c_doubles;
} Times;

static Times race_all(Job job, int rounds)
{
    Entrant entrants[] = {
        {.contender = &TESSERA}, {.contender = &TESSERA_VM}, {.contender = &LUA_TABLES},
        {.contender = &LUAJIT},  {.contender = &ENTT},       {.contender = &C_DOUBLES},
        {.contender = &PLAIN_C},
    };
    for (size_t i = 0; i < COUNT_OF(entrants); i++) {
        entrants[i].job = &job;
    }
    race(entrants, COUNT_OF(entrants), rounds);
    return (Times){entrants[0].nanoseconds, entrants[1].nanoseconds, entrants[2].nanoseconds,
                   entrants[3].nanoseconds, entrants[4].nanoseconds, entrants[5].nanoseconds};
}

/* A race lets its entrants round as they like. C in doubles must give Tessera's very bits. */
static void check_same_bits(const char *name, Work work)
{
    Job job = {name, work, ENTITIES / 100, 1, 100, 1};
    void *arrays = C_DOUBLES.open(&job);
    Subject *subject = subject_open(&job, false);
    C_DOUBLES.run(arrays, job.ticks);
    subject_run(subject, job.ticks);
    const char *printed = subject_eval(subject, "print(require('tally').bits_of_world())");
    if (strtoull(printed, NULL, 10) != plain_c_sum_bits(arrays)) {
        die("in %s, Tessera and C in doubles gave different bits", name);
    }
    subject_close(subject);
    C_DOUBLES.close(arrays);
}

static void measure_move(int rounds)
{
    Times ns = race_all((Job){"move", WORK_MOVE, ENTITIES, 1, TICKS, ENTITIES}, rounds);
    check_same_bits("move", WORK_MOVE);
    figure("move: time over C's in doubles", ns.tessera / ns.c_doubles, AT_MOST, 1.2);
    figure("move: speed over Lua tables'", ns.tables / ns.tessera, AT_LEAST, 60);
    figure("move: speed over LuaJIT arrays'", ns.luajit / ns.tessera, ABOVE, 1);
    figure("move: speed over an EnTT view's", ns.entt / ns.tessera, ABOVE, 1);
    figure("move on the VM: time over Lua tables'", ns.vm / ns.tables, AT_MOST, 3.5);
}

static void measure_particles(int rounds)
{
    Times ns = race_all((Job){"particles", WORK_PARTICLES, ENTITIES, 1, TICKS, ENTITIES}, rounds);
    check_same_bits("particles", WORK_PARTICLES);
    figure("particles: time over C's in doubles", ns.tessera / ns.c_doubles, AT_MOST, 1.2);
    figure("particles: speed over Lua tables'", ns.tables / ns.tessera, AT_LEAST, 25);
    figure("particles: speed over an EnTT view's", ns.entt / ns.tessera, AT_LEAST, 1);
    figure("particles: time over LuaJIT arrays'", ns.tessera / ns.luajit, AT_MOST, 1.1);
}

static void measure_expiry(int rounds)
{
    Times ns = race_all((Job){"expiry", WORK_EXPIRY, ENTITIES, 1, TICKS, ENTITIES}, rounds);
    figure("expiry: speed over Lua tables'", ns.tables / ns.tessera, AT_LEAST, 8);
    figure("expiry: time over an EnTT view's", ns.tessera / ns.entt, AT_MOST, 0.75);
}

static void measure_fragmented(int rounds)
{
    Job job = {"fragmented", WORK_FRAGMENTED, ENTITIES, 1, TICKS, ENTITIES / 2};
    Times ns = race_all(job, rounds);
    figure("fragmented: time over an EnTT view's", ns.tessera / ns.entt, AT_MOST, 1.5);
    figure("fragmented: time over LuaJIT arrays'", ns.tessera / ns.luajit, AT_MOST, 1);
}

static void measure_schedule(int rounds)
{
    race_all((Job){"schedule", WORK_MOVE, 10, 100, 20, 100}, rounds);
}

typedef struct ChangeTimes {
    double from_c, entt, from_lua;
} ChangeTimes;

/* Flat arrays have no entities to make and no components to add, so they sit these out. */
static ChangeTimes race_changes(Job job, int rounds)
{
    Entrant entrants[] = {
        {.contender = &TESSERA_FROM_C, .job = &job},
        {.contender = &ENTT, .job = &job},
        {.contender = &TESSERA, .job = &job},
        {.contender = &LUA_TABLES, .job = &job},
    };
    race(entrants, COUNT_OF(entrants), rounds);
    return (ChangeTimes){entrants[0].nanoseconds, entrants[1].nanoseconds, entrants[2].nanoseconds};
}

static void measure_spawn(int rounds)
{
    ChangeTimes ns = race_changes((Job){"spawn", WORK_SPAWN, ENTITIES, 1, 2, ENTITIES}, rounds);
    figure("spawn from C: time over EnTT's", ns.from_c / ns.entt, AT_MOST, 1.25);
    figure("spawn from Lua: time over that from C", ns.from_lua / ns.from_c, AT_MOST, 2);
}

static void measure_toggle(int rounds)
{
    ChangeTimes ns = race_changes((Job){"toggle", WORK_TOGGLE, ENTITIES, 1, 2, ENTITIES}, rounds);
    figure("toggle from C: time over EnTT's", ns.from_c / ns.entt, AT_MOST, 1.25);
    figure("toggle from Lua: time over that from C", ns.from_lua / ns.from_c, AT_MOST, 2);
}

static void measure_c_system(int rounds)
{
    Job job = {"c_system", WORK_MOVE, ENTITIES, 1, 8 * TICKS, ENTITIES};
    Entrant entrants[] = {
        {.contender = &TESSERA_FROM_C, .job = &job},
        {.contender = &PLAIN_C, .job = &job},
    };
    race(entrants, COUNT_OF(entrants), rounds);
    figure("move in a C system: time over plain C's",
           entrants[0].nanoseconds / entrants[1].nanoseconds, AT_MOST, 1.5);
}

static void measure_bail(int rounds)
{
    Job job = {"bail", WORK_MOVE, ENTITIES, 1, TICKS / 2, ENTITIES};
    Entrant entrants[] = {
        {.contender = &TESSERA, .job = &job},
        {.contender = &TESSERA_VM, .job = &job},
        {.contender = &PLAIN_C, .job = &job},
    };
    race(entrants, COUNT_OF(entrants), rounds);
    figure("every lane bails: time over that with --no-kernels",
           entrants[0].nanoseconds / entrants[1].nanoseconds, AT_MOST, 1.1);
}

static double race_sizes(const char *name, Work work, int rounds)
{
    Job usual = {name, work, ENTITIES, 1, TICKS, ENTITIES};
    Job large = {name, work, MILLION, 1, TICKS / 4, MILLION};
    Entrant entrants[] = {
        {.contender = &TESSERA, .job = &usual},
        {.contender = &PLAIN_C, .job = &usual},
        {.contender = &TESSERA, .job = &large},
        {.contender = &PLAIN_C, .job = &large},
    };
    race(entrants, COUNT_OF(entrants), rounds);
    return entrants[2].nanoseconds / entrants[0].nanoseconds;
}

static void measure_million(int rounds)
{
    figure("move: cost an entity of a million over that of 100,000",
           race_sizes("move", WORK_MOVE, rounds), AT_MOST, 2);
    figure("particles: cost an entity of a million over that of 100,000",
           race_sizes("particles", WORK_PARTICLES, rounds), AT_MOST, 2);
}

static double race_jojo(const char *name, Work work, int rounds)
{
    Job job = {name, work, ENTITIES, 1, TICKS, ENTITIES};
    Entrant entrants[] = {
        {.contender = &JOJO, .job = &job},
        {.contender = &LUA_TABLES, .job = &job},
    };
    race(entrants, COUNT_OF(entrants), rounds);
    return entrants[0].nanoseconds / entrants[1].nanoseconds;
}

static void measure_jojo(int rounds)
{
    figure("move in jojo: time over Lua tables'", race_jojo("move", WORK_MOVE, rounds), AT_MOST,
           1.25);
    figure("particles in jojo: time over Lua tables'",
           race_jojo("particles", WORK_PARTICLES, rounds), AT_MOST, 1.25);
    figure("expiry in jojo: time over Lua tables'", race_jojo("expiry", WORK_EXPIRY, rounds),
           AT_MOST, 1.25);
}

static const struct {
    const char *name;
    void (*measure)(int rounds);
} WORKLOADS[] = {
    {"move", measure_move},
    {"particles", measure_particles},
    {"expiry", measure_expiry},
    {"fragmented", measure_fragmented},
    {"spawn", measure_spawn},
    {"toggle", measure_toggle},
    {"schedule", measure_schedule},
    {"bail", measure_bail},
    {"million", measure_million},
    {"memory", measure_memory},
    {"load", measure_load},
    {"reload", measure_reload},
    {"latency", measure_latency},
    {"watcher", measure_watcher},
    {"saves", measure_saves},
    {"save_speed", measure_save_speed},
    {"small_edits", measure_small_edits},
    {"formulas", measure_formulas},
    {"find", measure_find},
    {"maps", measure_maps},
    {"library", measure_library},
    {"near", measure_near},
    {"queries", measure_queries},
    {"physics", measure_physics},
    {"swarm", measure_swarm},
    {"history", measure_history},
    {"frames", measure_frames},
    {"tilemap", measure_tilemap},
    {"tilemap_path", measure_tilemap_paths},
    {"still", measure_still},
    {"jojo", measure_jojo},
    {"c_system", measure_c_system},
    {"first_tick", measure_first_tick},
    {"wine", measure_wine},
};

static int usage(FILE *out, int status)
{
    fprintf(out, "Usage: tools/bench [--rounds 1..%d] [WORKLOAD...]\nWorkloads:", MOST_ROUNDS);
    for (size_t i = 0; i < COUNT_OF(WORKLOADS); i++) {
        fprintf(out, " %s", WORKLOADS[i].name);
    }
    fputs(" programs\nOne of the programs:", out);
    for (int i = 0; i < PROGRAM_COUNT; i++) {
        fprintf(out, " %s", PROGRAM_NAMES[i]);
    }
    fputc('\n', out);
    return status;
}

static bool choose(const char *name, bool *chosen)
{
    for (size_t i = 0; i < COUNT_OF(WORKLOADS); i++) {
        if (strcmp(name, WORKLOADS[i].name) == 0) {
            chosen[i] = true;
            return true;
        }
    }
    return false;
}

static bool choose_programs(const char *name, bool *chosen)
{
    bool found = false;
    for (int i = 0; i < PROGRAM_COUNT; i++) {
        if (strcmp(name, "programs") == 0 || strcmp(name, PROGRAM_NAMES[i]) == 0) {
            chosen[i] = true;
            found = true;
        }
    }
    return found;
}

int main(int count, char **words)
{
    bool chosen[COUNT_OF(WORKLOADS)] = {false};
    bool chosen_programs[PROGRAM_COUNT] = {false};
    bool all = true;
    long rounds = DEFAULT_ROUNDS;
    for (int i = 1; i < count; i++) {
        if (strcmp(words[i], "--help") == 0) {
            return usage(stdout, EXIT_SUCCESS);
        }
        if (strcmp(words[i], "--rounds") == 0 && i + 1 < count) {
            rounds = strtol(words[++i], NULL, 10);
        } else if (choose(words[i], chosen) || choose_programs(words[i], chosen_programs)) {
            all = false;
        } else {
            return usage(stderr, 2);
        }
    }
    if (rounds < 1 || rounds > MOST_ROUNDS) {
        return usage(stderr, 2);
    }
    if (all) {
        choose_programs("programs", chosen_programs);
    }
    measure_programs(chosen_programs, (int)rounds);
    for (size_t i = 0; i < COUNT_OF(WORKLOADS); i++) {
        if (all || chosen[i]) {
            WORKLOADS[i].measure((int)rounds);
            fflush(stdout);
        }
    }
    print_figures();
    return EXIT_SUCCESS;
}
