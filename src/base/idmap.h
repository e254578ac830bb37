/* A hash table from non-zero 64-bit keys to non-zero 32-bit numbers. Empty when zeroed. */
#ifndef BASE_IDMAP_H
#define BASE_IDMAP_H

#include "base/memory.h"

typedef struct IdEntry {
    uint64_t key;
    uint32_t number;
} IdEntry;

typedef struct IdMap {
    IdEntry *entries;
    uint32_t count;
    uint32_t capacity;
} IdMap;

/* Zero if absent. */
uint32_t idmap_get(const IdMap *map, uint64_t key);
bool idmap_put(IdMap *map, Memory *memory, uint64_t key, uint32_t number);

/* For a key that is there. */
void idmap_replace(IdMap *map, uint64_t key, uint32_t number);
void idmap_remove(IdMap *map, uint64_t key);

void idmap_free(IdMap *map);

#endif
