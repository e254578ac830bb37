#include "modules/physics/stale.h"

#include "ecs/changes.h"
#include "ecs/enabled.h"

enum {
    ROWS_A_RECORD = 8 /* Passing over this many written rows costs what comparing a record does. */
};

void stale_init(Stale *stale, const Pools *pools)
{
    *stale = (Stale){.pools = pools, .dirty = {.store = pools->store}};
    dirty_slots_include(&stale->dirty, pools->position, true);
    dirty_slots_include(&stale->dirty, pools->offset, true);
    dirty_slots_include(&stale->dirty, pools->body, true);
    dirty_slots_include(&stale->dirty, pools->velocity, false);
    dirty_slots_include(&stale->dirty, pools->collider, false);
    dirty_slots_include(&stale->dirty, pools->joint, false);
}

void stale_free(Stale *stale)
{
    dirty_slots_free(&stale->dirty);
    slot_set_free(&stale->bodies);
    slot_set_free(&stale->colliders);
    slot_set_free(&stale->joints);
    slot_set_free(&stale->swept);
    slot_set_free(&stale->again);
}

static bool mark_whole(Stale *stale, uint32_t slot)
{
    Memory *memory = stale->pools->store->memory;
    return slot_set_add(&stale->bodies, memory, slot) &&
           slot_set_add(&stale->colliders, memory, slot) &&
           slot_set_add(&stale->joints, memory, slot);
}

/* Their bodies and their places on them depend on every ancestor. */
static bool mark_tree(Stale *stale, uint32_t root)
{
    const Store *store = stale->pools->store;
    for (uint32_t slot = root; slot != 0;) {
        if (slot_set_has(&stale->swept, slot)) {
            slot = hierarchy_skip_within(&store->hierarchy, root, slot);
        } else if (slot_set_add(&stale->swept, store->memory, slot) && mark_whole(stale, slot)) {
            slot = hierarchy_next_within(&store->hierarchy, root, slot);
        } else {
            return false;
        }
    }
    return true;
}

static bool mark_dirty(void *context, const Pool *pool, uint32_t slot, bool reaches_descendants)
{
    Stale *stale = context;
    const Pools *pools = stale->pools;
    if (reaches_descendants) {
        return mark_tree(stale, slot);
    }
    if (pool != pools->position && pool != pools->velocity) {
        return mark_whole(stale, slot);
    }
    bool matters = pool_has(pools->body, slot) || pool_has(pools->collider, slot);
    return !matters || slot_set_add(&stale->bodies, pools->store->memory, slot);
}

static void clear(Stale *stale)
{
    slot_set_clear(&stale->bodies);
    slot_set_clear(&stale->colliders);
    slot_set_clear(&stale->joints);
    slot_set_clear(&stale->swept);
}

void stale_collect(Stale *stale)
{
    clear(stale);
    size_t records = (size_t)stale->pools->body->count + stale->pools->collider->count;
    if (!dirty_slots_collect(&stale->dirty, records * ROWS_A_RECORD, mark_dirty, stale)) {
        stale->everything = true;
    }
    SLOT_SET_EACH (slot, &stale->again) {
        stale->everything |= !mark_whole(stale, slot);
    }
    slot_set_clear(&stale->again);
    if (stale->dirty.watching) {
        changes_since(stale->pools->body, 0, &stale->bodies_seen);
        changes_since(stale->pools->collider, 0, &stale->colliders_seen);
    }
}

/* A row that comes or goes counts as written in every column, so one column tells. */
static void mark_arrivals(Stale *stale, const Pool *pool, uint64_t *seen, const Records *records)
{
    for (ChangeScan scan = changes_since(pool, 0, seen); changes_next(&scan);) {
        for (uint32_t row = scan.first_row; row < scan.end_row; row++) {
            uint32_t slot = pool->slots[row];
            if (enabled_has(stale->pools->store, pool, slot) != bitset_has(&records->slots, slot)) {
                stale->everything |= !mark_tree(stale, slot);
            }
        }
    }
}

void stale_collect_arrivals(Stale *stale, const Records *bodies, const Records *colliders,
                            uint32_t root)
{
    ASSERT(stale->dirty.watching);
    clear(stale);
    mark_arrivals(stale, stale->pools->body, &stale->bodies_seen, bodies);
    mark_arrivals(stale, stale->pools->collider, &stale->colliders_seen, colliders);
    stale->everything |= !mark_tree(stale, root);
    SLOT_SET_EACH (slot, &stale->swept) {
        stale_look_again(stale, slot);
    }
}

void stale_look_again(Stale *stale, uint32_t slot)
{
    stale->everything |= !slot_set_add(&stale->again, stale->pools->store->memory, slot);
}
