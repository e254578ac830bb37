/* A C system as the host described it, and as it runs in one edition. */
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

/* A SystemSpec's `run`, whose context is a BoundSystem. */
bool host_system_run(void *context, Turn *turn);

#endif
