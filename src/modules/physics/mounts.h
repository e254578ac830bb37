/* Which body an entity's collider or joint is on, and where: a matter of components alone. */
#ifndef MODULES_PHYSICS_MOUNTS_H
#define MODULES_PHYSICS_MOUNTS_H

#include "modules/physics/fields.h"

typedef struct Pools {
    Store *store;
    Pool *position, *velocity, *offset, *body, *collider, *joint, *settings;
} Pools;

typedef struct Mount {
    uint32_t slot; /* Of the nearest entity with a Body, from itself upwards; or else its own. */
    double x, y;   /* The Offsets on the way there, summed. */
} Mount;

Pools mount_pools(const ModuleContext *context);
Mount mount_on_ancestor(const Pools *pools, uint32_t slot);

static inline Mount mount_of(const Pools *pools, uint32_t slot)
{
    Mount own = {.slot = slot};
    return pool_has(pools->body, slot) ? own : mount_on_ancestor(pools, slot);
}

/* The Position of a mount's entity, which it must have. For one with no Body that follows its
 * parent, this is where it is about to be put. */
void mount_read_position(const Pools *pools, uint32_t slot, Value *position);

#endif
