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
} BoundSystem;

/* The host's systems, checked against a definition. *specs is these and then `scripts`, and the
 * result owns it. NULL after reporting why not. */
BoundSystems *host_systems_bind(tess_world *world, const Definition *definition,
                                const SpecList *scripts, const SpecList **specs);
void host_systems_unbind(BoundSystems *bound);
void host_systems_free(HostApi *host_api);

/* A SystemSpec's `run`, whose context is a BoundSystem. */
bool host_systems_run(void *context, Turn *turn);

#endif
