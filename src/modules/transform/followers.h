/* Keeps followers, the entities with a Position and an Offset, on their parents. */
#ifndef MODULES_TRANSFORM_FOLLOWERS_H
#define MODULES_TRANSFORM_FOLLOWERS_H

#include "ecs/dirty_slots.h"

typedef struct Followers {
    Store *store;
    Pool *positions;
    Pool *offsets;
    DirtySlots dirty;
    SlotSet astray; /* Scratch: those to be placed, with every follower that hangs from them. */
} Followers;

void followers_init(Followers *followers, Store *store, Pool *positions, Pool *offsets);
void followers_free(Followers *followers);

/* Places them all, at the cost of those that something has disturbed since the last call. */
void followers_update(Followers *followers);

/* Places them all as a load does, the disabled too. */
void followers_place_afresh(const Followers *followers);

/* Likewise, those among `root` and its descendants. */
void followers_place_tree(const Followers *followers, uint32_t root);

#endif
