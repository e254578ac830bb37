/* The names that the host has resolved. */
#ifndef RUNTIME_HOST_IDS_H
#define RUNTIME_HOST_IDS_H

#include "runtime/runtime.h"

/* What a tess_id stands for in the current version. All its pointers but `name` are NULL while the
 * scene lacks the name. */
struct ResolvedId {
    Pool *component; /* For a component itself, not for a field of one. */
    const Prefab *prefab;
    const Schema *schema;
    uint32_t field; /* Or NOT_FOUND. */
    tess_id_kind kind;
    char *name;
};

/* Ids count from a number that is their world's own, so that another world knows them for wrong. */
static inline uint64_t ids_first(const tess_world *world)
{
    return (uint64_t)(uintptr_t)world << 16;
}

/* NULL if the id isn't one of this world's. */
static inline const ResolvedId *ids_get(const tess_world *world, tess_id id)
{
    uint64_t index = id.bits - ids_first(world);
    return index < world->host_api.resolved_ids.count ? &world->host_api.resolved_ids.items[index]
                                                      : NULL;
}

/* Whether the id is of that kind, and a field's or not, whether or not the scene has its name. */
bool ids_is(const tess_world *world, tess_id id, tess_id_kind kind, bool field);

/* Points the ids at the current version. Can't fail. */
void ids_rebind(tess_world *world);
void ids_free(HostApi *host_api);

/* Fills in all but `component` from the kind and the name. `why_not` may be NULL. */
bool ids_find(ResolvedId *resolved, const Definition *definition, Buffer *why_not);

#endif
