/* The functions that Tessera replaces in Lua's library, against stock Lua's. Both run
 * scenes/library.lua. A job's name is the work there, and its entities are the work's size. */
#include "project.h"
#include "subject.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    UNITS = 10000,
    TICKS = 20,
    MOST_MODULES = 1000,
};

static void write_modules(void)
{
    for (int i = 1; i <= MOST_MODULES; i++) {
        char path[32];
        snprintf(path, sizeof path, "module%d.lua", i);
        FILE *file = create_file(path);
        fprintf(file, "return %d\n", i);
        close_file(file);
    }
}

static void *open_scene(const Job *job, bool no_kernels)
{
    FILE *file = create_file("library.yaml");
    fprintf(file, "resources: {Bench: {touched: int}}\n"
                  "systems: [library_system.lua]\n");
    close_file(file);
    file = create_file("library_system.lua");
    fprintf(file,
            "local tick, add_up = require('library')('%s', %d)\n"
            "return {update = function() tick() add_up(world.Bench) end}\n",
            job->name, job->entities);
    close_file(file);
    Subject *subject = subject_create(NULL, no_kernels);
    subject_check(subject, tess_load(subject->world, "library.yaml"));
    return subject;
}

static void *open_compiled(const Job *job)
{
    return open_scene(job, false);
}

static void *open_on_vm(const Job *job)
{
    return open_scene(job, true);
}

static void tally(void *state, double *sums)
{
    sums[SUM_TOUCHED] = strtod(subject_eval(state, "world.Bench.touched"), NULL);
}

static const Contender COMPILED = {"Tessera", open_compiled, subject_run, tally, subject_close};
static const Contender ON_VM = {"Tessera, --no-kernels", open_on_vm, subject_run, tally,
                                subject_close};

typedef struct Times {
    double compiled, vm, stock;
} Times;

static Times race_stock(const char *work, int size, int rounds)
{
    Job job = {.name = work, .entities = size, .systems = 1, .ticks = TICKS, .units = UNITS};
    Entrant entrants[] = {
        {.contender = &COMPILED, .job = &job},
        {.contender = &ON_VM, .job = &job},
        {.contender = &LUA_LIBRARY, .job = &job},
    };
    race(entrants, sizeof entrants / sizeof *entrants, rounds);
    return (Times){entrants[0].nanoseconds, entrants[1].nanoseconds, entrants[2].nanoseconds};
}

void measure_library(int rounds)
{
    enter_scratch_folder();
    write_modules();
    remove("library.lua");
    if (symlink(BENCHMARK_FOLDER "/scenes/library.lua", "library.lua") != 0) {
        die("can't link to library.lua");
    }
    Times ns = race_stock("pairs", 2, rounds);
    figure("pairs over 2 keys: speed over Lua's", ns.stock / ns.compiled, AT_LEAST, 3);
    figure("pairs over 2 keys on the VM: time over Lua's", ns.vm / ns.stock, AT_MOST, 1.5);
    ns = race_stock("pairs", UNITS, rounds);
    figure("pairs over 10,000 changing keys: speed over Lua's", ns.stock / ns.compiled, AT_LEAST,
           3);
    ns = race_stock("sort", 1000, rounds);
    figure("table.sort by a function: speed over Lua's", ns.stock / ns.compiled, AT_LEAST, 2);
    Times few = race_stock("require", 10, rounds);
    Times many = race_stock("require", MOST_MODULES, rounds);
    figure("require of a loaded module: time over Lua's", few.compiled / few.stock, AT_MOST, 1.5);
    figure("require: time among 1,000 modules over that among 10", many.compiled / few.compiled,
           AT_MOST, 2);
}
