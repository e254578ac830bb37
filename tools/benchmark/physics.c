/* A tick of many awake bodies, against the same scene on bare Box2D. */
#include "subject.h"

#include <math.h>
#include <stdlib.h>

#ifdef HAVE_BOX2D

enum {
    BODIES = 2000,
    SETTLING_TICKS = 60,
    TICKS = 10,
};

extern const Contender BOX2D;

/* Contacts come and go while the stacks settle, and sleep would set in after half a second. */
static void *settled(const Contender *contender, const Job *job)
{
    void *state = contender->open(job);
    contender->run(state, SETTLING_TICKS);
    return state;
}

static void *open_tessera(const Job *job)
{
    return settled(&TESSERA, job);
}

static void *open_box2d(const Job *job)
{
    return settled(&BOX2D, job);
}

static void tally(void *state, double *sums)
{
    const char *text = subject_eval(
        state, "local n, touching, x, y, speed = 0, 0, 0, 0, 0 "
               "for e in world:each{'Body'} do "
               "n, touching = n + 1, touching + #physics.contacts(e) "
               "x, y, speed = x + e.Position.x, y + e.Position.y, speed + e.Velocity.x "
               "end print(n, touching, x, y, speed)");
    for (int i = 0; i <= SUM_SPEED; i++) {
        char *end;
        sums[i] = strtod(text, &end);
        text = end;
    }
}

static double time_over_box2d(int rounds)
{
    const Job job = {"physics", WORK_MOVE, BODIES, 1, TICKS, BODIES};
    const Contender tessera = {TESSERA.name, open_tessera, subject_run, tally, subject_close};
    const Contender bare = {BOX2D.name, open_box2d, BOX2D.run, BOX2D.tally, BOX2D.close};
    Entrant entrants[] = {{.contender = &tessera, .job = &job}, {.contender = &bare, .job = &job}};
    race(entrants, 2, rounds);
    return entrants[0].nanoseconds / entrants[1].nanoseconds;
}

#else

static double time_over_box2d(int rounds)
{
    (void)rounds;
    return NAN;
}

#endif

void measure_physics(int rounds)
{
    figure("2,000 awake bodies: time over bare Box2D's", time_over_box2d(rounds), AT_MOST, 1.15);
}
