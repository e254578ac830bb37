/* Workloads with no Lua in them, through the public API. */
#include "subject.h"

#include <stdlib.h>

typedef struct Host {
    const Job *job;
    Subject *subject;
    tess_entity *entities;
    double touched;
} Host;

/* Gives it the job's entities, whose handles go in `entities`. */
static void populate(const Host *host)
{
    size_t count;
    subject_eval(host->subject, "for i = 0, world.Bench.entities - 1 do require('emit')(i) end");
    subject_check(host->subject, tess_query(host->subject->world, NULL, NULL, NULL, host->entities,
                                            (size_t)host->job->entities, &count));
}

static void add_move(const Subject *subject)
{
    const tess_system move = {
        .size = sizeof move,
        .name = "move",
        .each = move_block,
        .writes = (const char *const[]){"Position.x: f32", "Position.y: f32", NULL},
        .reads = (const char *const[]){"Velocity.x: f32", "Velocity.y: f32", NULL},
    };
    subject_check(subject, tess_add_system(subject->world, &move));
}

static void *open_host(const Job *job)
{
    Job without_systems = *job;
    without_systems.name = "common";
    Host *host = allocate(1, sizeof *host);
    host->job = job;
    host->subject = subject_open(&without_systems, false);
    host->entities = allocate((size_t)job->entities, sizeof *host->entities);
    if (job->work == WORK_MOVE) {
        add_move(host->subject);
    }
    if (job->work != WORK_SPAWN) {
        populate(host);
    }
    return host;
}

static tess_id resolve(const Host *host, tess_id_kind kind, const char *name)
{
    tess_id id;
    subject_check(host->subject, tess_resolve(host->subject->world, kind, name, &id));
    return id;
}

static void count_touched(Host *host, const char *component)
{
    size_t count;
    subject_check(host->subject,
                  tess_query(host->subject->world, (const char *const[]){component, NULL}, NULL,
                             NULL, NULL, 0, &count));
    host->touched += (double)count;
}

static tess_status spawn_and_destroy(Host *host)
{
    tess_world *world = host->subject->world;
    tess_id particle = resolve(host, TESS_PREFAB, "Particle");
    tess_entity *end = host->entities + host->job->entities;
    tess_status status = TESS_OK;
    for (tess_entity *entity = host->entities; entity < end && status == TESS_OK; entity++) {
        status = tess_spawn(world, particle, entity);
    }
    count_touched(host, "Life");
    for (const tess_entity *entity = host->entities; entity < end && status == TESS_OK; entity++) {
        status = tess_entity_destroy(world, *entity);
    }
    return status;
}

static tess_status toggle(Host *host)
{
    tess_world *world = host->subject->world;
    tess_id burning = resolve(host, TESS_COMPONENT, "Burning");
    const tess_entity *end = host->entities + host->job->entities;
    tess_status status = TESS_OK;
    for (const tess_entity *entity = host->entities; entity < end && status == TESS_OK; entity++) {
        status = tess_add(world, *entity, burning);
    }
    count_touched(host, "Burning");
    for (const tess_entity *entity = host->entities; entity < end && status == TESS_OK; entity++) {
        status = tess_remove(world, *entity, burning);
    }
    return status;
}

static double run_host(void *state, int ticks)
{
    Host *host = state;
    Work work = host->job->work;
    double started = processor_seconds();
    for (int i = 0; i < ticks; i++) {
        if (work != WORK_MOVE) {
            subject_check(host->subject,
                          work == WORK_SPAWN ? spawn_and_destroy(host) : toggle(host));
        }
        subject_check(host->subject, tess_step(host->subject->world));
    }
    return processor_seconds() - started;
}

static void tally_host(void *state, double *sums)
{
    const Host *host = state;
    subject_tally(host->subject, sums);
    sums[SUM_TOUCHED] = host->touched;
}

static void close_host(void *state)
{
    Host *host = state;
    subject_close(host->subject);
    free(host->entities);
    free(host);
}

const Contender TESSERA_FROM_C = {"Tessera, from C", open_host, run_host, tally_host, close_host};
