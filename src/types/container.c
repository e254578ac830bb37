#include "types/container.h"

#include "base/bytes.h"
#include "base/hash.h"
#include "base/idmap.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_ENTRIES_SHIFTED = 512 /* To make room for a key. Past that it joins the unsorted. */
};

const Type TYPE_OF_NIL_VARIANT = {.kind = KIND_RECORD};

typedef struct Map {
    Container container;
    IdMap places; /* From each unsorted key's hash to its place plus one. */
} Map;

/* A literal is no Map, but it never has unsorted keys either. */
static IdMap *places_of(const Container *map)
{
    return &((Map *)map)->places;
}

static uint64_t key_hash(const String *key)
{
    return hash_bytes(0, string_bytes(key), string_length(key)) | 1;
}

/* A record never grows, so its items follow it in one block. */
static Container *create_record(Memory *memory, uint32_t capacity)
{
    Container *record = mem_alloc_fixed(memory, sizeof *record + capacity * sizeof(Value));
    if (record) {
        *record =
            (Container){.references = 1, .capacity = capacity, .items = (Value *)(record + 1)};
    }
    return record;
}

static bool has_own_block_of_items(const Container *container)
{
    return container->items != (const Value *)(container + 1);
}

Container *container_create(Memory *memory, TypeKind kind, uint32_t capacity)
{
    ASSERT(kind_is_container(kind));
    if (kind == KIND_RECORD || kind == KIND_VARIANT) {
        return create_record(memory, capacity);
    }
    Container *container =
        mem_alloc_fixed(memory, kind == KIND_MAP ? sizeof(Map) : sizeof *container);
    if (!container) {
        return NULL;
    }
    *container = (Container){.references = 1, .capacity = capacity};
    if (capacity > 0) {
        container->items = mem_alloc(memory, capacity * sizeof(Value));
    }
    if (kind == KIND_MAP) {
        *places_of(container) = (IdMap){0};
        container->keys = mem_alloc(memory, capacity * sizeof(String *));
    }
    if ((capacity > 0 && !container->items) || (kind == KIND_MAP && !container->keys)) {
        container_free(container);
        return NULL;
    }
    return container;
}

void container_free(Container *container)
{
    if (container->unsorted > 0) {
        idmap_free(places_of(container));
    }
    if (has_own_block_of_items(container)) {
        mem_free(container->items);
        mem_free(container->keys);
    }
    mem_free(container);
}

static bool grow(Container *container)
{
    ASSERT(has_own_block_of_items(container));
    Memory *memory = mem_owner(container);
    size_t needed = (size_t)container->count + 1;
    uint32_t key_capacity = container->capacity;
    if (container->keys &&
        !mem_grow(memory, &container->keys, &key_capacity, needed, sizeof(String *))) {
        return false;
    }
    return mem_grow(memory, &container->items, &container->capacity, needed, sizeof(Value));
}

/* Among the first `count` entries, which are sorted. */
static inline bool search(const Container *map, uint32_t count, const char *key, size_t length,
                          uint32_t *at)
{
    uint32_t low = 0;
    uint32_t high = count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        const String *candidate = map->keys[middle];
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

typedef struct Entry {
    String *key;
    Value item;
} Entry;

static int compare_entries(const void *a, const void *b)
{
    return string_compare(((const Entry *)a)->key, ((const Entry *)b)->key);
}

/* It mustn't fail, so it sorts in the memory of the table that it has no more use for. */
void container_merge_unsorted(Container *map)
{
    _Static_assert(sizeof(Entry) <= sizeof(IdEntry), "an entry fits in the table");
    uint32_t end = map->count - map->unsorted;
    Entry *entries = (Entry *)places_of(map)->entries;
    for (uint32_t i = 0; i < map->unsorted; i++) {
        entries[i] = (Entry){map->keys[end + i], map->items[end + i]};
    }
    qsort(entries, map->unsorted, sizeof *entries, compare_entries);
    for (; map->unsorted > 0; map->unsorted--) {
        Entry last = entries[map->unsorted - 1];
        uint32_t at;
        search(map, end, string_bytes(last.key), string_length(last.key), &at);
        uint32_t to = at + map->unsorted;
        memmove(&map->keys[to], &map->keys[at], (end - at) * sizeof(String *));
        memmove(&map->items[to], &map->items[at], (end - at) * sizeof(Value));
        map->keys[to - 1] = last.key;
        map->items[to - 1] = last.item;
        end = at;
    }
    idmap_free(places_of(map));
}

/* Returns the place for a new key: the end, if there is memory to find it there by its hash. */
static NOINLINE uint32_t place_in_large_map(Container *map, const String *key)
{
    uint64_t hash = key_hash(key);
    if (idmap_get(places_of(map), hash) == 0 &&
        idmap_put(places_of(map), mem_owner(map), hash, map->count + 1)) {
        map->unsorted++;
        return map->count;
    }
    uint32_t at;
    container_sort(map);
    search(map, map->count, string_bytes(key), string_length(key), &at);
    return at;
}

bool container_insert(Container *container, uint32_t at, String *key, Value item)
{
    ASSERT(at <= container->count);
    ASSERT(container->keys || !key);
    if (container->count == container->capacity && !grow(container)) {
        return false;
    }
    if (container->keys &&
        (container->unsorted > 0 || container->count - at > MOST_ENTRIES_SHIFTED)) {
        at = place_in_large_map(container, key);
    }
    size_t later = container->count++ - at;
    memmove(&container->items[at + 1], &container->items[at], later * sizeof(Value));
    container->items[at] = item;
    if (container->keys) {
        memmove(&container->keys[at + 1], &container->keys[at], later * sizeof(String *));
        container->keys[at] = key;
    }
    return true;
}

/* The gap moves up to the unsorted entries, where the last one fills it. */
static void remove_from_unsorted_map(Container *map, uint32_t at)
{
    IdMap *places = places_of(map);
    uint32_t sorted = map->count - map->unsorted;
    String *key = map->keys[at];
    if (at < sorted) {
        memmove(&map->keys[at], &map->keys[at + 1], (sorted - at - 1) * sizeof(String *));
        memmove(&map->items[at], &map->items[at + 1], (sorted - at - 1) * sizeof(Value));
        at = sorted - 1;
    } else {
        idmap_remove(places, key_hash(key));
        map->unsorted--;
    }
    string_release(key);
    if (at != --map->count) {
        map->keys[at] = map->keys[map->count];
        map->items[at] = map->items[map->count];
        idmap_replace(places, key_hash(map->keys[at]), at + 1);
    }
    if (map->unsorted == 0) {
        idmap_free(places);
    }
}

Value container_take(Container *container, uint32_t at)
{
    ASSERT(at < container->count);
    Value item = container->items[at];
    if (container->unsorted > 0) {
        remove_from_unsorted_map(container, at);
        return item;
    }
    size_t later = --container->count - at;
    memmove(&container->items[at], &container->items[at + 1], later * sizeof(Value));
    if (container->keys) {
        string_release(container->keys[at]);
        memmove(&container->keys[at], &container->keys[at + 1], later * sizeof(String *));
    }
    return item;
}

bool container_find_key(const Container *map, const char *key, size_t length, uint32_t *at)
{
    ASSERT(map->keys);
    if (map->unsorted > 0) {
        uint32_t place = idmap_get(places_of(map), hash_bytes(0, key, length) | 1);
        const String *found = place != 0 ? map->keys[place - 1] : NULL;
        if (place != 0 &&
            bytes_compare(string_bytes(found), string_length(found), key, length) == 0) {
            *at = place - 1;
            return true;
        }
    }
    return search(map, map->count - map->unsorted, key, length, at);
}
