#include "types/map_order.h"

#include "base/bytes.h"
#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHIFTS_BEFORE_ROLL = 16 /* A roll, with the sort that ends it, costs about as much as these. */
};

typedef struct Entry {
    String *key;
    Value item;
} Entry;

static uint64_t hash_of(const char *key, size_t length)
{
    return hash_bytes(0, key, length) | 1;
}

static uint64_t key_hash(const String *key)
{
    return hash_of(string_bytes(key), string_length(key));
}

static uint32_t old_count(const Map *map)
{
    return map->container.count - map->new_keys.count;
}

/* *at is where the key is among these sorted ones, or else where the next one is. */
static inline bool search(String *const *keys, uint32_t count, const char *key, size_t length,
                          uint32_t *at)
{
    uint32_t low = 0;
    uint32_t high = count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        const String *candidate = keys[middle];
        int order = bytes_compare(string_bytes(candidate), string_length(candidate), key, length);
        if (order == 0) {
            *at = middle;
            return true;
        }
        if (order < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    *at = low;
    return false;
}

static uint32_t rank_of(String *const *keys, uint32_t count, const String *key)
{
    uint32_t rank;
    search(keys, count, string_bytes(key), string_length(key), &rank);
    return rank;
}

static bool is_removed(const Roll *roll, uint32_t rank)
{
    return roll->places[rank].integer == NOT_FOUND;
}

static NOINLINE bool find_unsorted(const Map *map, const char *key, size_t length, uint32_t *at)
{
    String *const *keys = map->container.keys;
    uint32_t place = idmap_get(&map->new_keys, hash_of(key, length));
    const String *found = place != 0 ? keys[place - 1] : NULL;
    if (place != 0 && bytes_compare(string_bytes(found), string_length(found), key, length) == 0) {
        *at = place - 1;
        return true;
    }
    const Roll *roll = map->roll;
    if (!roll) {
        return search(keys, old_count(map), key, length, at);
    }
    uint32_t rank;
    bool is_there = search(roll->keys, roll->count, key, length, &rank) && !is_removed(roll, rank);
    *at = is_there ? (uint32_t)roll->places[rank].integer : map->container.count;
    return is_there;
}

bool container_find_key(const Container *map, const char *key, size_t length, uint32_t *at)
{
    ASSERT(map->keys);
    return map->is_unsorted ? find_unsorted((const Map *)map, key, length, at)
                            : search(map->keys, map->count, key, length, at);
}

/* A loop that removes keys as it goes follows the roll, or each step would sort the map. */
uint32_t container_next_key(const Container *map, const char *key, size_t length)
{
    if (map->is_unsorted && ((const Map *)map)->new_keys.count > 0) {
        container_sort(map);
    }
    const Roll *roll = map->is_unsorted ? ((const Map *)map)->roll : NULL;
    uint32_t rank = 0;
    if (key && search(roll ? roll->keys : map->keys, roll ? roll->count : map->count, key, length,
                      &rank)) {
        rank++;
    }
    if (!roll) {
        return rank;
    }
    for (rank = rank > roll->first ? rank : roll->first; rank < roll->count; rank++) {
        if (!is_removed(roll, rank)) {
            return (uint32_t)roll->places[rank].integer;
        }
    }
    return map->count;
}

static int compare_entries(const void *a, const void *b)
{
    return string_compare(((const Entry *)a)->key, ((const Entry *)b)->key);
}

/* In order, and written over their table, which is of no more use. */
static const Entry *list_new_entries(const Map *map)
{
    _Static_assert(sizeof(Entry) <= sizeof(IdEntry), "an entry fits in the table");
    Entry *entries = (Entry *)map->new_keys.entries;
    for (uint32_t i = 0, count = 0; count < map->new_keys.count; i++) {
        /* The order in which they came is often nearly sorted, which qsort gains by. */
        uint32_t number = map->roll ? map->new_keys.entries[i].number : old_count(map) + i + 1;
        if (number != 0) {
            Entry entry = {map->container.keys[number - 1], map->container.items[number - 1]};
            memcpy(&entries[count++], &entry, sizeof entry);
        }
    }
    if (map->new_keys.count > 0) {
        qsort(entries, map->new_keys.count, sizeof *entries, compare_entries);
    }
    return entries;
}

/* Puts the older entries back at the start. Their items pass through the roll's places. */
static void unroll(Map *map)
{
    Roll *roll = map->roll;
    uint32_t count = 0;
    for (uint32_t rank = 0; rank < roll->count; rank++) {
        if (is_removed(roll, rank)) {
            string_release(roll->keys[rank]);
        } else {
            map->container.keys[count] = roll->keys[rank];
            roll->places[count++] = map->container.items[roll->places[rank].integer];
        }
    }
    memcpy(map->container.items, roll->places, count * sizeof(Value));
    mem_free(roll);
    map->roll = NULL;
}

/* It mustn't fail, so it allocates nothing. */
void container_restore_order(Container *map)
{
    Map *tables = (Map *)map;
    const Entry *entries = list_new_entries(tables);
    if (tables->roll) {
        unroll(tables);
    }
    uint32_t end = old_count(tables);
    for (uint32_t left = tables->new_keys.count; left > 0; left--) {
        Entry last = entries[left - 1];
        uint32_t at = rank_of(map->keys, end, last.key);
        uint32_t to = at + left;
        memmove(&map->keys[to], &map->keys[at], (end - at) * sizeof(String *));
        memmove(&map->items[to], &map->items[at], (end - at) * sizeof(Value));
        map->keys[to - 1] = last.key;
        map->items[to - 1] = last.item;
        end = at;
    }
    idmap_free(&tables->new_keys);
    map->long_shifts = 0;
    map->is_unsorted = false;
}

uint32_t map_order_place_for(Map *map, const String *key)
{
    Container *container = &map->container;
    uint64_t hash = key_hash(key);
    if (idmap_get(&map->new_keys, hash) == 0 &&
        idmap_put(&map->new_keys, mem_owner(map), hash, container->count + 1)) {
        container->is_unsorted = true;
        return container->count;
    }
    container_sort(container);
    return rank_of(container->keys, container->count, key);
}

static bool make_roll(Map *map)
{
    uint32_t count = old_count(map);
    Roll *roll =
        mem_alloc(mem_owner(map), sizeof *roll + count * (sizeof(Value) + sizeof(String *)));
    if (!roll) {
        return false;
    }
    Value *places = (Value *)(roll + 1);
    *roll = (Roll){.keys = (String **)(places + count), .places = places, .count = count};
    for (uint32_t i = 0; i < count; i++) {
        roll->keys[i] = map->container.keys[i];
        roll->places[i].integer = i;
    }
    map->roll = roll;
    map->container.is_unsorted = true;
    return true;
}

/* Tells the table that has the entry of its new place, or with NOT_FOUND of its removal. */
static void note_move(Map *map, uint32_t from, uint32_t to)
{
    String *key = map->container.keys[from];
    uint64_t hash = map->new_keys.count > 0 ? key_hash(key) : 0;
    Roll *roll = map->roll;
    if (idmap_get(&map->new_keys, hash) != from + 1) {
        roll->places[rank_of(roll->keys, roll->count, key)].integer = to;
        while (roll->first < roll->count && is_removed(roll, roll->first)) {
            roll->first++;
        }
    } else if (to != NOT_FOUND) {
        idmap_replace(&map->new_keys, hash, to + 1);
    } else {
        idmap_remove(&map->new_keys, hash);
        string_release(key);
    }
}

bool map_order_remove(Map *map, uint32_t *at)
{
    Container *container = &map->container;
    if (!container->is_unsorted && container->long_shifts < SHIFTS_BEFORE_ROLL) {
        container->long_shifts++;
        return false;
    }
    if (!map->roll && *at < old_count(map) && !make_roll(map)) {
        const String *key = container->keys[*at];
        container_sort(container);
        *at = rank_of(container->keys, container->count, key);
        return false;
    }
    note_move(map, *at, NOT_FOUND);
    uint32_t last = --container->count;
    if (*at != last) {
        note_move(map, last, *at);
        container->keys[*at] = container->keys[last];
        container->items[*at] = container->items[last];
    }
    /* So the removed keys that a roll holds on to never outnumber the rest. */
    if (map->roll ? old_count(map) < map->roll->count / 2 : map->new_keys.count == 0) {
        container_sort(container);
    }
    return true;
}

void map_order_free(Map *map)
{
    for (uint32_t rank = 0; map->roll && rank < map->roll->count; rank++) {
        if (is_removed(map->roll, rank)) {
            string_release(map->roll->keys[rank]);
        }
    }
    mem_free(map->roll);
    idmap_free(&map->new_keys);
}
