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

void idmap_free(IdMap *map)
{
    mem_free(map->entries);
    *map = (IdMap){0};
}
