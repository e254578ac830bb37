/* world:near against a grid in plain Lua on the VM. Both run in a script of the same runtime, on
 * the same points, and each tick builds its index afresh and asks for every point's neighbours. */
#include "subject.h"

#include <stdlib.h>

enum {
    FEW = 5000,
};

static void *open_native(const Job *job)
{
    return subject_open(job, false);
}

static void *open_lua_grid(const Job *job)
{
    Job in_lua = *job;
    in_lua.name = "near_grid";
    return subject_open(&in_lua, true);
}

static void tally(void *state, double *sums)
{
    sums[SUM_TOUCHED] = strtod(subject_eval(state, "world.Bench.found"), NULL);
}

static const Contender NATIVE = {"Tessera", open_native, subject_run, tally, subject_close};
static const Contender LUA_GRID = {"a grid in Lua", open_lua_grid, subject_run, tally,
                                   subject_close};

void measure_near(int rounds)
{
    Job few = {.name = "near", .entities = FEW, .systems = 1, .ticks = 10, .units = FEW};
    Job many = {.name = "near", .entities = 10 * FEW, .systems = 1, .ticks = 2, .units = 10 * FEW};
    Entrant entrants[] = {
        {.contender = &NATIVE, .job = &few},
        {.contender = &LUA_GRID, .job = &few},
        {.contender = &NATIVE, .job = &many},
    };
    race(entrants, sizeof entrants / sizeof *entrants, rounds);
    figure("near: time over a Lua grid's", entrants[0].nanoseconds / entrants[1].nanoseconds,
           AT_MOST, 0.5);
    figure("near: time of ten times the entities and queries",
           10 * entrants[2].nanoseconds / entrants[0].nanoseconds, AT_MOST, 15);
}
