/* A record for each of some entities, by slot. Each record starts with its entity, and stays at
 * one address. */
#ifndef MODULES_PHYSICS_RECORDS_H
#define MODULES_PHYSICS_RECORDS_H

#include "ecs/pool.h"

enum {
    RECORDS_AHEAD = 8,
};

typedef struct Records {
    ARRAY(void *) by_slot;
    Bitset slots;
} Records;

/* A zeroed record of `size` bytes in the entity's empty slot, or NULL when memory ran out. */
void *records_add(Records *records, Memory *memory, Entity entity, size_t size);
void records_remove(Records *records, uint32_t slot);
void records_free(Records *records);

static inline void *records_find(const Records *records, uint32_t slot)
{
    return slot < records->by_slot.capacity ? records->by_slot.items[slot] : NULL;
}

/* For loops in slot order. The engine's step pushes every record out of the cache. */
static ALWAYS_INLINE void records_prefetch_after(const Records *records, uint32_t slot, size_t size)
{
    const char *record = records_find(records, slot + RECORDS_AHEAD);
    for (size_t at = 0; record && at < size; at += CACHE_LINE) {
        PREFETCH(record + at);
    }
}

#endif
