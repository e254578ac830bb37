/* The checks at the top of the calls of entities.h. Those run no script and print no number, so
 * they skip runtime_enter, which would cost more than they do. */
#ifndef RUNTIME_HOST_GUARDS_H
#define RUNTIME_HOST_GUARDS_H

#include "runtime/runtime.h"

/* These set the world's error and return the status. */
COLD tess_status refuse_access(tess_world *world, bool arguments_valid);
COLD tess_status refuse_entity(tess_world *world, tess_entity entity);
COLD tess_status refuse_for_memory(tess_world *world);

/* `wanted` is such as "a component". If the id is of the right sort, its name has gone. */
COLD tess_status refuse_id(tess_world *world, tess_id id, bool right_sort, const char *wanted);

/* For a longer message: append it to what the first returns, and then return the second. */
Buffer *refusal_begin(tess_world *world);
tess_status refusal_end(tess_world *world, tess_status status);

static inline bool may_access(const tess_world *world, Permission access)
{
    return world && world->current.instance && (!world->busy || world->host_api.access >= access);
}

static inline Store *store_of(const tess_world *world)
{
    return &world->current.instance->ecs.store;
}

/* Ids count from a number that is their world's own, so that another world knows them for wrong. */
static inline uint64_t first_id(const tess_world *world)
{
    return (uint64_t)(uintptr_t)world << 16;
}

/* NULL if the id isn't one of this world's. */
static inline const ResolvedId *resolved_id(const tess_world *world, tess_id id)
{
    uint64_t index = id.bits - first_id(world);
    return index < world->host_api.resolved_ids.count ? &world->host_api.resolved_ids.items[index]
                                                      : NULL;
}

/* Whether the id is of that kind, and a field's or not, whether or not the scene has its name. */
bool id_is(const tess_world *world, tess_id id, tess_id_kind kind, bool field);

#endif
