#include "ecs/query_cache.h"

#include <string.h>

static CachedSnapshot *entry_for(QueryCache *cache, Aspect aspect)
{
    size_t size = aspect.count * sizeof(AspectStep);
    for (uint32_t i = 0; i < CACHED_SNAPSHOTS; i++) {
        CachedSnapshot *cached = &cache->snapshots[i];
        if (cached->step_count == aspect.count && memcmp(cached->steps, aspect.steps, size) == 0) {
            return cached;
        }
    }
    CachedSnapshot *replaced = &cache->snapshots[cache->next_replaced++ % CACHED_SNAPSHOTS];
    replaced->step_count = 0;
    memcpy(replaced->steps, aspect.steps, size);
    return replaced;
}

const Matches *query_cache_snapshot(QueryCache *cache, const Store *store, Aspect aspect)
{
    ASSERT(aspect.count > 0 && aspect.count <= SMALL_ASPECT_STEPS);
    CachedSnapshot *cached = entry_for(cache, aspect);
    if (cached->step_count != 0 && cached->structure_version == store->structure_version &&
        cached->entity_count == store->entities.count) {
        return &cached->matches;
    }
    cached->step_count = 0;
    if (!query_snapshot(store, aspect, NULL, &cached->matches)) {
        return NULL;
    }
    cached->step_count = aspect.count;
    cached->structure_version = store->structure_version;
    cached->entity_count = store->entities.count;
    return &cached->matches;
}

void query_cache_free(QueryCache *cache)
{
    for (uint32_t i = 0; i < CACHED_SNAPSHOTS; i++) {
        mem_free(cache->snapshots[i].matches.items);
    }
    *cache = (QueryCache){0};
}
