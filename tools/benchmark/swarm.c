/* The example game's whole tick, in the thick of a fight, with and without kernels. */
#include "project.h"
#include "subject.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    ENEMIES = 20000,
    TICKS_TO_CLOSE_IN = 420,
    TICKS = 10,
};

static Subject *load_game(bool no_kernels)
{
    Subject *subject = subject_create(NULL, no_kernels);
    subject_check(subject, tess_load(subject->world, BENCHMARK_FOLDER "/scenes/swarm.yaml"));
    subject_eval(subject, "press('fire_right')");
    return subject;
}

/* Both entrants start from this save, since the VM alone would take long to get there. */
static void save_the_fight(void)
{
    Subject *subject = load_game(false);
    subject_run(subject, TICKS_TO_CLOSE_IN);
    subject_eval(subject, "save('fight.yaml')");
    subject_close(subject);
}

static void *open_game(bool no_kernels)
{
    Subject *subject = load_game(no_kernels);
    subject_eval(subject, "restore('fight.yaml')");
    return subject;
}

static void *open_with_kernels(const Job *job)
{
    (void)job;
    return open_game(false);
}

static void *open_without_kernels(const Job *job)
{
    (void)job;
    return open_game(true);
}

static void tally(void *state, double *sums)
{
    sums[SUM_ENTITIES] = strtod(subject_eval(state, "world:count{'Enemy'}"), NULL);
    sums[SUM_TOUCHED] = strtod(subject_eval(state, "world.Game.score"), NULL);
    if (sums[SUM_ENTITIES] < 0.99 * ENEMIES || sums[SUM_TOUCHED] == 0) {
        die("swarm has %.0f enemies and a score of %.0f, which is not a full fight",
            sums[SUM_ENTITIES], sums[SUM_TOUCHED]);
    }
}

static const Contender KERNELS = {"Tessera", open_with_kernels, subject_run, tally, subject_close};
static const Contender VM = {"Tessera, --no-kernels", open_without_kernels, subject_run, tally,
                             subject_close};

void measure_swarm(int rounds)
{
    Job job = {
        .name = "swarm", .entities = ENEMIES, .systems = 1, .ticks = TICKS, .units = ENEMIES};
    Entrant entrants[] = {{.contender = &KERNELS, .job = &job}, {.contender = &VM, .job = &job}};
    enter_scratch_folder();
    save_the_fight();
    race(entrants, sizeof entrants / sizeof *entrants, rounds);
    double seconds = entrants[0].nanoseconds * ENEMIES * 1e-9;
    printf("  A tick takes %.2f ms, or %.1f%% of a 60 Hz frame.\n", seconds * 1e3,
           100 * seconds / DT);
    figure("swarm: speed over that with --no-kernels",
           entrants[1].nanoseconds / entrants[0].nanoseconds, AT_LEAST, 5);
}
