/* Tells a cache of some components which slots to look at again: those whose rows were written,
 * added or removed, and those with a new parent. It also shows their neighbours in a chunk, so the
 * cache compares before it acts.
 *
 * Descendants are another matter, since a level with all of its tiles may share a chunk with the
 * hero. Each parent has a signature of what it hands down, which tells whether it really changed.
 */
#ifndef ECS_DIRTY_SLOTS_H
#define ECS_DIRTY_SLOTS_H

#include "ecs/slot_set.h"
#include "ecs/store.h"

enum {
    DIRTY_MOST_POOLS = 6,
    DIRTY_MOST_COLUMNS = 16,
};

typedef struct DirtyPool {
    Pool *pool;
    bool inherited;
    uint64_t seen[DIRTY_MOST_COLUMNS];
    uint32_t compactions;
    Bitset held;    /* Every slot that it has shown: compaction forgets those that were removed. */
    SlotSet chunks; /* Scratch. */
} DirtyPool;

/* To start, zero it and set `store`. */
typedef struct DirtySlots {
    const Store *store;
    DirtyPool pools[DIRTY_MOST_POOLS];
    uint32_t pool_count;
    bool watching;
    uint64_t hierarchy_seen;
    SlotSet signed_parents;
    ARRAY(uint64_t) signatures; /* By slot. */
} DirtySlots;

/* `pool` is NULL for a change of parent. `reaches_descendants` says that the slot has children, and
 * that its parent or an inherited component differs. A slot may be shown several times, and may be
 * vacant. The visitor must not change the store, and returns false when memory ran out. */
typedef bool (*DirtyVisitor)(void *context, const Pool *pool, uint32_t slot,
                             bool reaches_descendants);

/* An `inherited` component matters to the entity's descendants, and its fields own no memory. */
void dirty_slots_include(DirtySlots *dirty, Pool *pool, bool inherited);

/* Shows what has changed since the last call. False if the caller must look at everything instead:
 * the first time, when more than `most_rows` were written, and when memory ran out. */
bool dirty_slots_collect(DirtySlots *dirty, size_t most_rows, DirtyVisitor visit, void *context);

/* Passes over what has been written in that pool since, which must have gained and lost no row. */
void dirty_slots_ignore_writes(DirtySlots *dirty, const Pool *pool);

void dirty_slots_free(DirtySlots *dirty);

#endif
