#include "base/idmap.h"

#include "base/hash.h"

static IdEntry *probe(const IdMap *map, uint64_t key)
{
    for (uint64_t i = hash_word(0, key);; i++) {
        IdEntry *entry = &map->entries[i & (map->capacity - 1)];
        if (entry->key == key || entry->key == 0) {
            return entry;
        }
    }
}

uint32_t idmap_get(const IdMap *map, uint64_t key)
{
    return map->count == 0 ? 0 : probe(map, key)->number;
}

static bool grow(IdMap *map, Memory *memory)
{
    IdMap grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 16};
    grown.entries = mem_zeroed(memory, grown.capacity, sizeof(IdEntry));
    if (!grown.entries) {
        return false;
    }
    for (uint32_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].key != 0) {
            *probe(&grown, map->entries[i].key) = map->entries[i];
        }
    }
    mem_free(map->entries);
    *map = grown;
    return true;
}

bool idmap_put(IdMap *map, Memory *memory, uint64_t key, uint32_t number)
{
    ASSERT(key != 0 && number != 0);
    if (map->count >= map->capacity / 2 && !grow(map, memory)) {
        return false;
    }
    IdEntry *entry = probe(map, key);
    map->count += entry->key == 0;
    *entry = (IdEntry){key, number};
    return true;
}

void idmap_replace(IdMap *map, uint64_t key, uint32_t number)
{
    ASSERT(idmap_get(map, key) != 0 && number != 0);
    probe(map, key)->number = number;
}

/* The entries that follow are put in again, since the gap may hide them from a probe. */
void idmap_remove(IdMap *map, uint64_t key)
{
    ASSERT(idmap_get(map, key) != 0);
    uint32_t mask = map->capacity - 1;
    uint32_t gap = (uint32_t)(probe(map, key) - map->entries);
    map->entries[gap] = (IdEntry){0};
    map->count--;
    for (uint32_t i = (gap + 1) & mask; map->entries[i].key != 0; i = (i + 1) & mask) {
        IdEntry moved = map->entries[i];
        map->entries[i] = (IdEntry){0};
        *probe(map, moved.key) = moved;
    }
}

void idmap_free(IdMap *map)
{
    mem_free(map->entries);
    *map = (IdMap){0};
}
