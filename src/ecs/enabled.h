/* Disables entities. One that is disabled hides itself and its descendants: they keep their rows,
 * and whoever looks for entities passes over the slots in `entities.hidden`.
 *
 * A slot that is hidden or shown counts as written in all of its rows, so the caches that follow
 * ecs/changes.h look at it again. */
#ifndef ECS_ENABLED_H
#define ECS_ENABLED_H

#include "ecs/store.h"

static inline bool enabled_is_hidden(const Store *store, uint32_t slot)
{
    return bitset_has(&store->entities.hidden, slot);
}

/* Whether the slot has the component, and isn't hidden. */
static inline bool enabled_has(const Store *store, const Pool *pool, uint32_t slot)
{
    return pool_has(pool, slot) && !enabled_is_hidden(store, slot);
}

/* These are false, and nothing has changed, when memory ran out. */
bool enabled_set(Store *store, uint32_t slot, bool enabled);

/* Moves the slot among another's children, or for zero among no one's, and hides or shows it as
 * that place demands. `parent` must not be within it. */
bool enabled_set_parent(Store *store, uint32_t slot, uint32_t parent);

#endif
