#include "base/names.h"

#include "base/hash.h"

enum {
    LEAST_PREFETCHED = 1 << 14
};

static NameEntry *probe(const NameTable *table, const char *name, size_t length, uint32_t hash)
{
    for (uint32_t i = hash;; i++) {
        NameEntry *entry = &table->entries[i & (table->capacity - 1)];
        if (!entry->name || (entry->hash == hash && entry->length == length &&
                             memcmp(entry->name, name, length) == 0)) {
            return entry;
        }
    }
}

void *names_find(const NameTable *table, const char *name, size_t length)
{
    if (table->count == 0) {
        return NULL;
    }
    return probe(table, name, length, (uint32_t)hash_bytes(0, name, length))->item;
}

void names_prefetch(const NameTable *table, const char *name, size_t length)
{
    if (table->capacity >= LEAST_PREFETCHED) {
        PREFETCH(&table->entries[hash_bytes(0, name, length) & (table->capacity - 1)]);
    }
}

void names_reserve(NameTable *table, Arena *arena, uint32_t count)
{
    size_t needed = (size_t)count + count / 2 + 1;
    if (needed <= table->capacity) {
        return;
    }
    arena_require(arena, needed <= UINT32_MAX / 2);
    NameTable grown = {.count = table->count, .capacity = 4};
    while (grown.capacity < needed) {
        grown.capacity *= 2;
    }
    grown.entries = ARENA_NEW(arena, NameEntry, grown.capacity);
    for (uint32_t i = 0; i < table->capacity; i++) {
        const NameEntry *entry = &table->entries[i];
        if (entry->name) {
            *probe(&grown, entry->name, entry->length, entry->hash) = *entry;
        }
    }
    *table = grown;
}

void *names_add(NameTable *table, Arena *arena, const char *name, size_t length, void *item)
{
    ASSERT(name && item);
    names_reserve(table, arena, table->count + 1);
    uint32_t hash = (uint32_t)hash_bytes(0, name, length);
    NameEntry *entry = probe(table, name, length, hash);
    if (entry->name) {
        return entry->item;
    }
    *entry = (NameEntry){name, item, (uint32_t)length, hash};
    table->count++;
    return NULL;
}
