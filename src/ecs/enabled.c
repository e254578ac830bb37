#include "ecs/enabled.h"

#include "ecs/tracker.h"

/* Walks the slots that are hidden and shown with `root`: a descendant that is disabled itself
 * stays hidden, with all that is beneath it. */
static uint32_t next_dependent(const Store *store, uint32_t root, uint32_t slot)
{
    slot = hierarchy_next_within(&store->hierarchy, root, slot);
    while (slot != 0 && bitset_has(&store->entities.disabled, slot)) {
        slot = hierarchy_skip_within(&store->hierarchy, root, slot);
    }
    return slot;
}

/* Does all that can fail. A removal that is noted in vain is no net change, and is never told. */
static bool prepare_to_hide(Store *store, uint32_t root)
{
    for (uint32_t slot = root; slot != 0; slot = next_dependent(store, root, slot)) {
        if (!bitset_reserve(&store->entities.hidden, store->memory, slot)) {
            return false;
        }
        for (uint32_t i = 0; i < store->trackers.count; i++) {
            if (!tracker_before_hide(store->trackers.items[i], store, slot)) {
                return false;
            }
        }
    }
    return true;
}

static void set_hidden(Store *store, uint32_t root, bool hidden)
{
    if (enabled_is_hidden(store, root) == hidden) {
        return;
    }
    store->structure_version++;
    for (uint32_t slot = root; slot != 0; slot = next_dependent(store, root, slot)) {
        if (hidden) {
            bitset_add(&store->entities.hidden, slot);
        } else {
            bitset_remove(&store->entities.hidden, slot);
        }
        write_watch_note(&store->watch, slot);
        for (const Pool *pool = NULL; (pool = store_next_component(store, slot, pool));) {
            pool_note_rows(pool, pool_row(pool, slot), 1);
        }
    }
}

bool enabled_set(Store *store, uint32_t slot, bool enabled)
{
    Entities *entities = &store->entities;
    ASSERT(bitset_has(&entities->alive, slot));
    if (enabled) {
        bitset_remove(&entities->disabled, slot);
        set_hidden(store, slot,
                   enabled_is_hidden(store, hierarchy_node(&store->hierarchy, slot).parent));
        return true;
    }
    if (!bitset_reserve(&entities->disabled, store->memory, slot)) {
        return false;
    }
    if (!enabled_is_hidden(store, slot) && !prepare_to_hide(store, slot)) {
        return false;
    }
    bitset_add(&entities->disabled, slot);
    set_hidden(store, slot, true);
    return true;
}

bool enabled_set_parent(Store *store, uint32_t slot, uint32_t parent)
{
    bool hidden = bitset_has(&store->entities.disabled, slot) || enabled_is_hidden(store, parent);
    if (hidden && !enabled_is_hidden(store, slot) && !prepare_to_hide(store, slot)) {
        return false;
    }
    if (parent == 0) {
        hierarchy_detach(&store->hierarchy, slot);
    } else if (!hierarchy_attach(&store->hierarchy, store->memory, slot, parent)) {
        return false;
    }
    set_hidden(store, slot, hidden);
    return true;
}
