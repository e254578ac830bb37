#include "ecs/query_cache.h"

#include <string.h>

static bool is_of(const CachedSnapshot *cached, Aspect aspect)
{
    if (cached->step_count != aspect.count) {
        return false;
    }
    for (uint32_t i = 0; i < aspect.count; i++) {
        if (cached->steps[i].op != aspect.steps[i].op ||
            cached->steps[i].component != aspect.steps[i].component) {
            return false;
        }
    }
    return true;
}

static CachedSnapshot *entry_for(QueryCache *cache, Aspect aspect)
{
    for (uint32_t i = 0; i < CACHED_SNAPSHOTS; i++) {
        CachedSnapshot *cached = &cache->snapshots[i];
        if (is_of(cached, aspect)) {
            return cached;
        }
    }
    CachedSnapshot *replaced = &cache->snapshots[cache->next_replaced++ % CACHED_SNAPSHOTS];
    replaced->step_count = 0;
    memcpy(replaced->steps, aspect.steps, aspect.count * sizeof(AspectStep));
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
