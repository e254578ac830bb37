/* spawn and toggle with no Lua in between, through the library's internal calls. */
#include "live/spawn.h"
#include "runtime/runtime.h"
#include "subject.h"

#include <stdlib.h>
#include <string.h>

typedef struct Host {
    const Job *job;
    Subject *subject;
    Live *live;
    uint32_t *slots;
    double touched;
} Host;

static Pool *pool_named(Live *live, const char *name)
{
    return store_pool(&live->world.store,
                      catalog_find(&live->definition->catalog, ROLE_COMPONENT, name, strlen(name)));
}

static void *open_host(const Job *job)
{
    Host *host = allocate(1, sizeof *host);
    host->job = job;
    host->subject = subject_open(job, false);
    host->live = host->subject->world->current.live;
    host->slots = allocate((size_t)job->entities, sizeof *host->slots);
    if (job->work == WORK_TOGGLE) {
        subject_eval(host->subject,
                     "for i = 0, world.Bench.entities - 1 do require('emit')(i) end");
        memcpy(host->slots, pool_named(host->live, "Position")->slots,
               (size_t)job->entities * sizeof *host->slots);
    }
    return host;
}

static void spawn_and_destroy(Host *host)
{
    Live *live = host->live;
    const Prefab *prefab = definition_find_prefab(live->definition, "Particle", strlen("Particle"));
    for (int i = 0; i < host->job->entities; i++) {
        host->slots[i] = entity_slot(live_spawn(live, prefab));
    }
    host->touched += pool_named(live, "Life")->count;
    for (int i = 0; i < host->job->entities; i++) {
        store_destroy(&live->world.store, host->slots[i]);
    }
}

static void toggle(Host *host)
{
    Pool *burning = pool_named(host->live, "Burning");
    for (int i = 0; i < host->job->entities; i++) {
        live_add(host->live, host->slots[i], burning);
    }
    host->touched += burning->count;
    for (int i = 0; i < host->job->entities; i++) {
        store_remove(&host->live->world.store, burning, host->slots[i]);
    }
}

static double run_host(void *state, int ticks)
{
    Host *host = state;
    double started = processor_seconds();
    for (int i = 0; i < ticks; i++) {
        (host->job->work == WORK_SPAWN ? spawn_and_destroy : toggle)(host);
        store_settle(&host->live->world.store);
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
    free(host->slots);
    free(host);
}

const Contender TESSERA_FROM_C = {"Tessera, from C", open_host, run_host, tally_host, close_host};
