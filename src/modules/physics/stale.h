/* Which records a sync must compare with their components. */
#ifndef MODULES_PHYSICS_STALE_H
#define MODULES_PHYSICS_STALE_H

#include "ecs/dirty_slots.h"
#include "modules/physics/mounts.h"
#include "modules/physics/records.h"

typedef struct Stale {
    const Pools *pools;
    DirtySlots dirty;
    bool everything; /* Then the sets say nothing. */
    SlotSet bodies, colliders, joints;
    SlotSet swept; /* Those that are marked along with all of their descendants. */
    SlotSet again; /* For the sync after this one. */
    uint64_t bodies_seen, colliders_seen; /* For finding arrivals. */
} Stale;

/* It borrows the pools. */
void stale_init(Stale *stale, const Pools *pools);
void stale_free(Stale *stale);

/* Begins a sync: fills the sets afresh, or sets `everything`, which the sync clears at its end. */
void stale_collect(Stale *stale);

/* As stale_collect, but with only the bodies and colliders that have come or gone, and the tree of
 * `root` unless that is zero. They and all else stay stale for the next whole sync. */
void stale_collect_arrivals(Stale *stale, const Records *bodies, const Records *colliders,
                            uint32_t root);

/* Has the next sync look at the slot, whether or not it is written. */
void stale_look_again(Stale *stale, uint32_t slot);

#endif
