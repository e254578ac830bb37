/* A hash table from names to pointers, in an arena. It borrows its keys. Empty when zeroed. */
#ifndef BASE_NAMES_H
#define BASE_NAMES_H

#include "base/arena.h"

typedef struct NameEntry {
    const char *name;
    void *item;
    uint32_t length;
    uint32_t hash;
} NameEntry;

typedef struct NameTable {
    NameEntry *entries;
    uint32_t count;
    uint32_t capacity;
} NameTable;

/* NULL if absent. */
void *names_find(const NameTable *table, const char *name, size_t length);

/* Returns what already stood under that name and leaves it there, or NULL after adding `item`. */
void *names_add(NameTable *table, Arena *arena, const char *name, size_t length, void *item);

/* Tells of a name that is soon to be added, since a large table is mostly out of the cache. */
void names_prefetch(const NameTable *table, const char *name, size_t length);

/* Makes room for `count` names in all, so that adding them leaves no outgrown tables behind. */
void names_reserve(NameTable *table, Arena *arena, uint32_t count);

#endif
