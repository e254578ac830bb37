/* A C system as the host described it, and as it runs in one version. */
#ifndef RUNTIME_HOST_SYSTEMS_H
#define RUNTIME_HOST_SYSTEMS_H

#include "runtime/host/block.h"
#include "runtime/runtime.h"

struct HostSystem {
    Arena arena;
    tess_system given; /* Its strings and lists are copies, in the arena. */
};

typedef struct BoundSystem {
    SystemSpec spec;
    tess_world *world;
    const tess_system *given;
    Matches matches;
    uint64_t matched_at; /* The store's structure_version then, plus one. */
    HostBlock block;
    tess_entity *entities; /* Room for a block's, or NULL. */
    Arena notice_values;   /* Those of the notice in hand. */
} BoundSystem;

/* As a turn's failure, this very text stands for the library's own lack of memory. */
extern const char HOST_OUT_OF_MEMORY[];

/* Whether it has a column, or anything in `all`, `none` or `any`. */
bool host_systems_has_aspect(const tess_system *system);

/* The host's systems, checked against a definition. *specs is these and then `scripts`, and the
 * result owns it. NULL after reporting why not. */
BoundSystems *host_systems_bind(tess_world *world, const Definition *definition,
                                const SpecList *scripts, const SpecList **specs);
void host_systems_unbind(BoundSystems *bound);
void host_systems_free(HostApi *host_api);

/* A SystemSpec's `run`, whose context is a BoundSystem. */
bool host_systems_run(void *context, Turn *turn);

/* Calls `removed`, `added` and `event`. Returns why one failed, or NULL. */
const char *host_systems_give_notices(BoundSystem *system, Turn *turn);

#endif
