/* The last few snapshots of small aspects. A nested loop asks for the same one again and again,
 * and it holds until the store's structure changes. */
#ifndef ECS_QUERY_CACHE_H
#define ECS_QUERY_CACHE_H

#include "ecs/query.h"

enum {
    SMALL_ASPECT_STEPS = 12,
    CACHED_SNAPSHOTS = 4,
};

typedef struct CachedSnapshot {
    uint64_t structure_version;
    uint32_t entity_count; /* Spawning an entity with no components leaves the version alone. */
    uint32_t step_count;   /* Zero if it is unused. */
    AspectStep steps[SMALL_ASPECT_STEPS];
    Matches matches;
} CachedSnapshot;

/* Empty when zeroed. It is for one store. */
typedef struct QueryCache {
    CachedSnapshot snapshots[CACHED_SNAPSHOTS];
    uint32_t next_replaced;
} QueryCache;

/* The aspect's matches, valid until the next call. NULL when memory ran out. */
const Matches *query_cache_snapshot(QueryCache *cache, const Store *store, Aspect aspect);

void query_cache_free(QueryCache *cache);

#endif
