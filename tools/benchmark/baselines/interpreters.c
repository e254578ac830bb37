/* The Lua baselines and the jojo module. Each runs in its own interpreter, under serve.lua, and
 * times itself. */
#include "bench.h"
#include "child.h"

#include <stdlib.h>

static const char *const WORKS[] = {"move", "particles", "expiry", "fragmented", "spawn", "toggle"};

static void *open_interpreter(const char *program, const char *module, const char *work,
                              const Job *job)
{
    char text[4200];
    snprintf(text, sizeof text,
             "cd '%s' && command -v %s && exec %s baselines/serve.lua %s %s %d %d",
             BENCHMARK_FOLDER, program, program, module, work, job->entities, job->systems);
    Child *child = allocate(1, sizeof *child);
    *child = child_start(text);
    if (!fgets(text, sizeof text, child->output)) {
        child_end(child);
        free(child);
        return NULL;
    }
    return child;
}

static void *open_tables(const Job *job)
{
    return open_interpreter("lua5.4", "baselines.tables", WORKS[job->work], job);
}

static void *open_arrays(const Job *job)
{
    return open_interpreter("luajit", "baselines.arrays", WORKS[job->work], job);
}

static void *open_library(const Job *job)
{
    return open_interpreter("lua5.4", "scenes.library", job->name, job);
}

static void *open_sort(const Job *job)
{
    return open_interpreter("lua5.4", "baselines.order", job->name, job);
}

static void *open_a_star(const Job *job)
{
    return open_interpreter("lua5.4", "baselines.a_star", job->name, job);
}

static void *open_jojo(const Job *job)
{
    if (setenv("LUA_CPATH_5_4", JOJO_MODULE, 1) != 0) {
        die("can't set LUA_CPATH_5_4");
    }
    return open_interpreter("lua5.4", "scenes.jojo", WORKS[job->work], job);
}

static double read_number(const Child *child)
{
    char line[64];
    fflush(child->input);
    if (!fgets(line, sizeof line, child->output)) {
        die("a Lua baseline stopped");
    }
    return strtod(line, NULL);
}

static double run_interpreter(void *state, int ticks)
{
    const Child *child = state;
    fprintf(child->input, "%d\n", ticks);
    return read_number(child);
}

static void tally_interpreter(void *state, double *sums)
{
    const Child *child = state;
    fputs("tally\n", child->input);
    for (int i = 0; i < SUM_COUNT; i++) {
        sums[i] = read_number(child);
    }
}

static void close_interpreter(void *state)
{
    child_end(state);
    free(state);
}

const Contender LUA_TABLES = {"Lua tables", open_tables, run_interpreter, tally_interpreter,
                              close_interpreter};
const Contender LUAJIT = {"LuaJIT arrays", open_arrays, run_interpreter, tally_interpreter,
                          close_interpreter};
const Contender LUA_LIBRARY = {"Lua 5.4", open_library, run_interpreter, tally_interpreter,
                               close_interpreter};
const Contender LUA_SORT = {"Lua 5.4", open_sort, run_interpreter, tally_interpreter,
                            close_interpreter};
const Contender LUA_A_STAR = {"A* in stock Lua", open_a_star, run_interpreter, tally_interpreter,
                              close_interpreter};
const Contender JOJO = {"jojo", open_jojo, run_interpreter, tally_interpreter, close_interpreter};
