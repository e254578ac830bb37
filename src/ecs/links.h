/* Destroys entities as play does: with what `on_target_destroyed` asks for the links to them.
 *
 * Holders are found through the store's indexes, which cover each field that has a rule. A wave of
 * holders is handled in slot order, and those that it destroys make the next wave, so nothing
 * recurses. Edits to values destroy nothing, and wait for the end, when one pass does for all. */
#ifndef ECS_LINKS_H
#define ECS_LINKS_H

#include "ecs/field_ref.h"
#include "ecs/store.h"

/* Replaces each of the value's links, in place, by what the function gives for it. */
void links_rewrite(const Type *type, Value *value,
                   Entity (*rewrite)(const void *context, Entity link), const void *context);

/* Zeroes the value's links to destroyed entities, which already read as none. */
void links_clear_dead(const Entities *entities, const Type *type, Value *value);

bool links_any_dead(const Entities *entities, const Type *type, Value value);

/* For links_destroy. */
bool links_destroy_and_follow(Store *store, uint32_t slot);

/* As store_destroy. If memory runs out, the links that it hasn't reached read as none. */
static inline bool links_destroy(Store *store, uint32_t slot)
{
    if (!store->follows_links) {
        return store_destroy(store, slot);
    }
    return links_destroy_and_follow(store, slot);
}

/* Told of each holder that a rule is applied to. */
typedef struct LinkObserver {
    void (*observe)(void *context, FieldRef field);
    void *context;
} LinkObserver;

/* For a reload, whose store is a later version of `old` and shares storage with it: applies the
 * rules for the entities that have been destroyed since. `old` isn't changed. */
bool links_follow_since(Store *store, const Store *old, LinkObserver observer);

void links_free(Store *store);

#endif
