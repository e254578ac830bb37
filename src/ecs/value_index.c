#include "ecs/value_index.h"

#include "base/hash.h"
#include "ecs/chunk_compare.h"
#include "types/container.h"

#include <stdlib.h>
#include <string.h>

enum {
    FREE_EDITS = 16,
    BATCH_CHUNKS = 16,
    KEYS_A_LINE = 8,         /* Of the cache. */
    WIDEST_CHUNK_WORDS = 32, /* Past this, looking at each row is quicker. */
};

/* Keeping a large bucket in order would cost a shift for each edit. So edits are logged after the
 * sorted entities, and merged in when someone asks, or when they outnumber those. An edit is a slot
 * times two, plus one if it leaves. Whole handles spare a search one stray read for each result. */
struct Bucket {
    uint64_t key;
    EntityList entries;
    uint32_t sorted;
    uint32_t members;
};

uint64_t value_index_key(const Entities *entities, const Type *scalar, Value value)
{
    ASSERT(!kind_is_container(scalar->kind));
    if (kind_is_text(scalar->kind)) {
        return hash_bytes(0, string_bytes(value.text), string_length(value.text));
    }
    if (scalar->kind == KIND_ENTITY && !entities_alive(entities, value.entity)) {
        return 0;
    }
    return (uint64_t)value.integer;
}

static Bucket *find_bucket(const ValueIndex *index, uint64_t key)
{
    uint32_t position = key == 0 ? index->zero_position : idmap_get(&index->positions, key);
    return position == 0 ? NULL : &index->buckets.items[position - 1];
}

static Bucket *add_bucket(ValueIndex *index, Memory *memory, uint64_t key)
{
    if (!ARRAY_PUSH(memory, index->buckets, (Bucket){.key = key})) {
        return NULL;
    }
    if (key == 0) {
        index->zero_position = index->buckets.count;
    } else if (!idmap_put(&index->positions, memory, key, index->buckets.count)) {
        return NULL;
    }
    return &index->buckets.items[index->buckets.count - 1];
}

/* The last bucket takes its place. */
static void drop_bucket(ValueIndex *index, Bucket *bucket)
{
    uint64_t key = bucket->key;
    uint32_t position = (uint32_t)(bucket - index->buckets.items) + 1;
    mem_free(bucket->entries.items);
    *bucket = index->buckets.items[--index->buckets.count];
    if (bucket->key == 0) {
        index->zero_position = position;
    } else {
        idmap_replace(&index->positions, bucket->key, position);
    }
    if (key == 0) {
        index->zero_position = 0;
    } else {
        idmap_remove(&index->positions, key);
    }
}

static int compare_edits(const void *left, const void *right)
{
    return (int)*(const Entity *)left - (int)*(const Entity *)right;
}

/* Sorted, a slot's arrivals come before its departures, so each of those cancels the last entry.
 * A slot with edits may have a new entity. */
static bool merge_edits(ValueIndex *index, Memory *memory, Bucket *bucket)
{
    Entity *entries = bucket->entries.items;
    uint32_t end = bucket->entries.count;
    if (!ARRAY_RESERVE(memory, index->merged, end)) {
        return false;
    }
    qsort(entries + bucket->sorted, end - bucket->sorted, sizeof *entries, compare_edits);
    Entity *merged = index->merged.items;
    uint32_t count = 0;
    uint32_t old = 0;
    for (uint32_t i = bucket->sorted; i < end; i++) {
        uint32_t slot = (uint32_t)entries[i] / 2;
        Entity entity = entities_at(index->entities, slot);
        while (old < bucket->sorted && entity_slot(entries[old]) < slot) {
            merged[count++] = entries[old++];
        }
        for (; old < bucket->sorted && entity_slot(entries[old]) == slot; old++) {
            merged[count++] = entity;
        }
        if (entries[i] % 2 == 0) {
            merged[count++] = entity;
        } else {
            ASSERT(count > 0 && merged[count - 1] == entity);
            count--;
        }
    }
    ASSERT(count + bucket->sorted - old == bucket->members);
    memmove(entries + count, entries + old, (bucket->sorted - old) * sizeof *entries);
    memcpy(entries, merged, count * sizeof *entries);
    bucket->entries.count = bucket->sorted = bucket->members;
    return true;
}

static bool log_edit(ValueIndex *index, Memory *memory, Bucket *bucket, uint32_t edit)
{
    if (!ARRAY_PUSH(memory, bucket->entries, edit)) {
        return false;
    }
    if (bucket->entries.count > 2 * bucket->sorted + FREE_EDITS) {
        return merge_edits(index, memory, bucket);
    }
    return true;
}

static bool add_key(ValueIndex *index, Memory *memory, uint64_t key, uint32_t slot)
{
    Bucket *bucket = find_bucket(index, key);
    if (!bucket) {
        bucket = add_bucket(index, memory, key);
    }
    if (!bucket) {
        return false;
    }
    EntityList *entries = &bucket->entries;
    bucket->members++;
    if (entries->count > bucket->sorted ||
        (entries->count > 0 && entity_slot(entries->items[entries->count - 1]) > slot)) {
        return log_edit(index, memory, bucket, slot * 2);
    }
    bucket->sorted++;
    return ARRAY_PUSH(memory, *entries, entities_at(index->entities, slot));
}

static bool remove_key(ValueIndex *index, Memory *memory, uint64_t key, uint32_t slot)
{
    Bucket *bucket = find_bucket(index, key);
    ASSERT(bucket);
    if (--bucket->members == 0) {
        drop_bucket(index, bucket);
        return true;
    }
    return log_edit(index, memory, bucket, slot * 2 + 1);
}

static bool gather_keys(ValueIndex *index, Memory *memory, const Type *type, Value value)
{
    if (!kind_is_container(type->kind)) {
        return ARRAY_PUSH(memory, index->keys_now, value_index_key(index->entities, type, value));
    }
    for (uint32_t i = 0; i < value.container->count; i++) {
        const Type *item = type_of_item(type_of_value(type, value), i);
        if (item->holds_entities == type->holds_entities &&
            !gather_keys(index, memory, item, value.container->items[i])) {
            return false;
        }
    }
    return true;
}

/* Most edits leave both ends of a list alone, and only what is between those touches buckets. */
static bool replace_keys(ValueIndex *index, Memory *memory, uint32_t slot, ValueKeys *known)
{
    const ValueKeys *now = &index->keys_now;
    uint32_t first = 0;
    uint32_t known_end = known->count;
    uint32_t now_end = now->count;
    while (first < known_end && first < now_end && known->items[first] == now->items[first]) {
        first++;
    }
    while (known_end > first && now_end > first &&
           known->items[known_end - 1] == now->items[now_end - 1]) {
        known_end--;
        now_end--;
    }
    for (uint32_t i = first; i < now_end; i++) {
        if (!add_key(index, memory, now->items[i], slot)) {
            return false;
        }
    }
    for (uint32_t i = first; i < known_end; i++) {
        if (!remove_key(index, memory, known->items[i], slot)) {
            return false;
        }
    }
    if (!ARRAY_RESERVE(memory, *known, now->count)) {
        return false;
    }
    for (uint32_t i = first; i < now->count; i++) {
        known->items[i] = now->items[i];
    }
    known->count = now->count;
    return true;
}

static bool update_container(ValueIndex *index, Memory *memory, uint32_t slot)
{
    const Pool *pool = index->pool;
    ValueKeys *known = &index->container_keys.items[slot];
    index->keys_now.count = 0;
    if (!bitset_has(&index->surviving, slot) && !replace_keys(index, memory, slot, known)) {
        return false;
    }
    if (pool_has(pool, slot) && !gather_keys(index, memory, pool->columns[index->field].type,
                                             pool_get(pool, slot, index->field))) {
        return false;
    }
    return replace_keys(index, memory, slot, known);
}

static bool update_scalar(ValueIndex *index, Memory *memory, uint32_t slot)
{
    const Pool *pool = index->pool;
    uint64_t *known = &index->scalar_keys.items[slot];
    bool was_indexed = bitset_has(&index->indexed, slot);
    if (!pool_has(pool, slot)) {
        return !was_indexed || remove_key(index, memory, *known, slot);
    }
    uint64_t key = value_index_key(index->entities, pool->columns[index->field].type,
                                   pool_get(pool, slot, index->field));
    if (bitset_has(&index->surviving, slot) && key == *known) {
        return true;
    }
    if (was_indexed && !remove_key(index, memory, *known, slot)) {
        return false;
    }
    *known = key;
    return add_key(index, memory, key, slot);
}

static bool update_slot(ValueIndex *index, Memory *memory, uint32_t slot)
{
    bool updated;
    if (kind_is_container(index->pool->columns[index->field].kind)) {
        updated = update_container(index, memory, slot);
    } else {
        updated = update_scalar(index, memory, slot);
    }
    if (pool_has(index->pool, slot)) {
        bitset_add(&index->indexed, slot);
        bitset_add(&index->surviving, slot);
    } else {
        bitset_remove(&index->indexed, slot);
        bitset_remove(&index->surviving, slot);
    }
    return updated;
}

/* Whether a slot of the chunk may have gained or lost the component, or have a new entity. */
static bool presence_may_differ(const ValueIndex *index, const ChangeScan *scan)
{
    const Pool *pool = index->pool;
    uint32_t first = pool->slots[scan->first_row] / 64;
    uint32_t last = pool->slots[scan->end_row - 1] / 64;
    if (scan->end_row > pool->sorted_rows || last - first > WIDEST_CHUNK_WORDS) {
        return true;
    }
    uint64_t differing = 0;
    for (uint32_t word = first; word <= last; word++) {
        differing |= pool->present.words[word] ^ index->indexed.words[word];
        differing |= pool->present.words[word] ^ index->surviving.words[word];
    }
    return differing != 0;
}

/* Most rows of a written chunk are as they were. For a plain value, its bits tell that. */
static bool update_chunk(ValueIndex *index, Memory *memory, const ChangeScan *scan)
{
    const Pool *pool = index->pool;
    const Column *column = &pool->columns[index->field];
    bool is_plain = !kind_owns_memory(column->kind);
    uint64_t rows = chunk_all_rows(scan);
    if (is_plain && column->cell_size == sizeof(uint64_t) && !presence_may_differ(index, scan)) {
        rows = chunk_differing_rows(pool, index->field, scan, index->scalar_keys.items,
                                    index->scalar_keys.capacity);
    }
    for (; rows != 0; rows &= rows - 1) {
        uint32_t row = scan->first_row + ctz64(rows);
        uint32_t slot = pool->slots[row];
        bool is_same =
            is_plain &&
            (uint64_t)column_get(column, row).integer == index->scalar_keys.items[slot] &&
            pool_has(pool, slot) == bitset_has(&index->indexed, slot) &&
            pool_has(pool, slot) == bitset_has(&index->surviving, slot);
        if (!is_same && !update_slot(index, memory, slot)) {
            return false;
        }
    }
    return true;
}

/* The keys are by slot, so these are the right ones if the chunk's slots are consecutive. */
static ALWAYS_INLINE void prefetch_values(const ValueIndex *index, const ChangeScan *scan)
{
    const Column *column = &index->pool->columns[index->field];
    uint32_t slot = index->pool->slots[scan->first_row];
    for (uint32_t row = scan->first_row; row < scan->end_row; row += KEYS_A_LINE) {
        PREFETCH(column_cell(column, row));
        PREFETCH(&index->pool->slots[row]);
        if (slot < index->scalar_keys.capacity) {
            PREFETCH(&index->scalar_keys.items[slot]);
        }
        slot += KEYS_A_LINE;
    }
}

/* In a large pool the written chunks are far apart, and each would wait for memory in turn. */
static bool update_chunks(ValueIndex *index, Memory *memory, ChangeScan scan)
{
    ChangeScan batch[BATCH_CHUNKS];
    uint32_t count;
    do {
        for (count = 0; count < BATCH_CHUNKS && changes_next(&scan); count++) {
            batch[count] = scan;
            PREFETCH(&index->pool->slots[scan.first_row]);
            PREFETCH(&index->pool->slots[scan.end_row - 1]);
        }
        for (uint32_t i = 0; i < count; i++) {
            prefetch_values(index, &batch[i]);
        }
        for (uint32_t i = 0; i < count; i++) {
            if (!update_chunk(index, memory, &batch[i])) {
                return false;
            }
        }
    } while (count == BATCH_CHUNKS);
    return true;
}

static bool make_room(ValueIndex *index, Memory *memory)
{
    uint32_t slots = index->pool->present.word_count * 64;
    if (!bitset_reserve(&index->indexed, memory, slots) ||
        !bitset_reserve(&index->surviving, memory, slots)) {
        return false;
    }
    if (kind_is_container(index->pool->columns[index->field].kind)) {
        return ARRAY_RESERVE(memory, index->container_keys, slots);
    }
    return ARRAY_RESERVE(memory, index->scalar_keys, slots);
}

/* Compaction drops the holes that would have shown who has left. */
static bool forget_compacted_away(ValueIndex *index, Memory *memory)
{
    BITSET_EACH (slot, &index->indexed) {
        if (!pool_has(index->pool, slot) && !update_slot(index, memory, slot)) {
            return false;
        }
    }
    index->compactions = index->pool->compactions;
    return true;
}

static bool catch_up(ValueIndex *index, Memory *memory)
{
    Pool *pool = index->pool;
    if (!changes_watch(pool, memory, index->field) || !make_room(index, memory)) {
        return false;
    }
    if (index->compactions != pool->compactions && !forget_compacted_away(index, memory)) {
        return false;
    }
    return update_chunks(index, memory, changes_since(pool, index->field, &index->seen));
}

bool value_index_refresh(ValueIndex *index, Memory *memory)
{
    if (!catch_up(index, memory)) {
        value_index_clear(index);
        return false;
    }
    return true;
}

bool value_index_find(ValueIndex *index, Memory *memory, uint64_t key, EntityList *out)
{
    Bucket *bucket = find_bucket(index, key);
    *out = (EntityList){0};
    if (!bucket) {
        return true;
    }
    if (bucket->entries.count > bucket->sorted && !merge_edits(index, memory, bucket)) {
        return false;
    }
    *out = bucket->entries;
    return true;
}

void value_index_clear(ValueIndex *index)
{
    for (uint32_t i = 0; i < index->buckets.count; i++) {
        mem_free(index->buckets.items[i].entries.items);
    }
    for (uint32_t i = 0; i < index->container_keys.capacity; i++) {
        mem_free(index->container_keys.items[i].items);
    }
    bitset_free(&index->indexed);
    bitset_free(&index->surviving);
    idmap_free(&index->positions);
    mem_free(index->scalar_keys.items);
    mem_free(index->container_keys.items);
    mem_free(index->buckets.items);
    mem_free(index->keys_now.items);
    mem_free(index->merged.items);
    *index = (ValueIndex){.entities = index->entities, .pool = index->pool, .field = index->field};
}
