/* Adds and removes components and destroys entities, telling the trackers first. */
#include "ecs/store.h"

#include "ecs/links.h"
#include "ecs/tracker.h"
#include "ecs/value_index.h"

ValueIndex *store_index(Store *store, Pool *pool, uint32_t field)
{
    for (uint32_t i = 0; i < store->indexes.count; i++) {
        ValueIndex *index = store->indexes.items[i];
        if (index->pool == pool && index->field == field) {
            return index;
        }
    }
    const ValueIndex empty = {.entities = &store->entities, .pool = pool, .field = field};
    ValueIndex *index = mem_duplicate(store->memory, &empty, sizeof empty);
    if (!index ||
        !ARRAY_RESERVE(store->memory, store->sets_of_living, store->sets_of_living.count + 1) ||
        !ARRAY_PUSH(store->memory, store->indexes, index)) {
        mem_free(index);
        return NULL;
    }
    store->sets_of_living.items[store->sets_of_living.count++] = &index->surviving;
    store->follows_links |= pool->columns[field].type->holds_entities;
    return index;
}

static bool index_ruled_links(Store *store, Pool *pool)
{
    for (uint32_t i = 0; i < pool->column_count; i++) {
        if (pool->schema->record.fields[i].on_target_destroyed != LINK_CLEAR &&
            !store_index(store, pool, i)) {
            return false;
        }
    }
    return true;
}

static bool create_pools(Store *store, SchemaKind kind, Pool **pools, uint32_t *count)
{
    uint32_t wanted = store->catalog->schemas[kind].count;
    *pools = mem_zeroed(store->memory, wanted, sizeof(Pool));
    if (!*pools) {
        return false;
    }
    for (; *count < wanted; ++*count) {
        if (!pool_init(*pools + *count, store->memory,
                       store->catalog->schemas[kind].items[*count])) {
            return false;
        }
    }
    for (uint32_t i = 0; i < wanted; i++) {
        if (!index_ruled_links(store, *pools + i)) {
            return false;
        }
    }
    return true;
}

bool store_init(Store *store, Memory *memory, const Catalog *catalog)
{
    *store = (Store){.memory = memory, .catalog = catalog};
    if (!entities_init(&store->entities, memory) ||
        !create_pools(store, SCHEMA_COMPONENT, &store->components, &store->component_count)) {
        return false;
    }
    return create_pools(store, SCHEMA_RESOURCE, &store->resources, &store->resource_count);
}

static void free_pools(Pool *pools, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        pool_free(&pools[i]);
    }
    mem_free(pools);
}

void store_free(Store *store)
{
    for (uint32_t i = 0; i < store->indexes.count; i++) {
        value_index_clear(store->indexes.items[i]);
        mem_free(store->indexes.items[i]);
    }
    mem_free(store->indexes.items);
    links_free(store);
    free_pools(store->components, store->component_count);
    free_pools(store->resources, store->resource_count);
    entities_free(&store->entities);
    hierarchy_free(&store->hierarchy);
    mem_free(store->trackers.items);
    mem_free(store->sets_of_living.items);
    *store = (Store){0};
}

static bool announce_toggle(Store *store, const Pool *pool, uint32_t slot)
{
    for (uint32_t i = 0; i < store->trackers.count; i++) {
        if (!tracker_before_toggle(store->trackers.items[i], store, slot, pool->schema->index)) {
            return false;
        }
    }
    return true;
}

static void note_structure_change(Store *store, uint32_t slot)
{
    store->structure_version++;
    write_watch_note(&store->watch, slot);
}

static void hint_at(Store *store, const Pool *pool, uint32_t slot)
{
    store->entities.slots.items[slot].pool_hints |= 1U << (pool->schema->index % POOL_HINT_BITS);
}

static inline uint32_t add_row(Store *store, Pool *pool, uint32_t slot)
{
    if (pool->tracked && !announce_toggle(store, pool, slot)) {
        return NOT_FOUND;
    }
    hint_at(store, pool, slot);
    note_structure_change(store, slot);
    return pool_insert(pool, store->memory, slot);
}

uint32_t store_add(Store *store, Pool *pool, uint32_t slot)
{
    return add_row(store, pool, slot);
}

uint32_t store_add_from(Store *store, Pool *pool, uint32_t slot, const Value *literals,
                        const LinkResolver *resolver)
{
    uint32_t row = add_row(store, pool, slot);
    if (row == NOT_FOUND) {
        return NOT_FOUND;
    }
    for (uint32_t i = 0; i < pool->column_count; i++) {
        const Column *column = &pool->columns[i];
        Value value = literals[i];
        if (column->kind >= KIND_ENTITY &&
            !literal_instantiate(store->memory, column->type, literals[i], resolver, &value)) {
            pool_erase(pool, slot);
            return NOT_FOUND;
        }
        column_fill(column, row, value);
    }
    return row;
}

bool store_remove(Store *store, Pool *pool, uint32_t slot)
{
    if (pool->tracked && !announce_toggle(store, pool, slot)) {
        return false;
    }
    note_structure_change(store, slot);
    pool_erase(pool, slot);
    return true;
}

static inline Pool *next_component(const Store *store, uint32_t slot, const Pool *previous)
{
    uint32_t hints = store->entities.slots.items[slot].pool_hints;
    uint32_t index = previous ? (uint32_t)(previous - store->components) : 0;
    hints &= ~0U << (index % POOL_HINT_BITS);
    for (bool resuming = previous != NULL; hints != 0; hints &= hints - 1, resuming = false) {
        index = resuming ? index + POOL_HINT_BITS : ctz64(hints);
        for (; index < store->component_count; index += POOL_HINT_BITS) {
            if (pool_has(&store->components[index], slot)) {
                return &store->components[index];
            }
        }
    }
    return NULL;
}

Pool *store_next_component(const Store *store, uint32_t slot, const Pool *previous)
{
    return next_component(store, slot, previous);
}

static bool destroy_leaf(Store *store, uint32_t slot)
{
    for (uint32_t i = 0; i < store->trackers.count; i++) {
        if (!tracker_before_destroy(store->trackers.items[i], store, slot)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < store->sets_of_living.count; i++) {
        bitset_remove(store->sets_of_living.items[i], slot);
    }
    for (Pool *pool = NULL; (pool = next_component(store, slot, pool));) {
        pool_erase(pool, slot);
    }
    if (hierarchy_node(&store->hierarchy, slot).parent != 0) {
        hierarchy_detach(&store->hierarchy, slot);
    }
    entities_destroy(&store->entities, slot);
    note_structure_change(store, slot);
    return true;
}

bool store_destroy(Store *store, uint32_t slot)
{
    ASSERT(bitset_has(&store->entities.alive, slot));
    for (uint32_t at = slot;;) {
        HierarchyNode node = hierarchy_node(&store->hierarchy, at);
        if (node.first_child != 0) {
            at = node.first_child;
        } else if (!destroy_leaf(store, at)) {
            return false;
        } else if (at == slot) {
            return true;
        } else {
            at = node.parent;
        }
    }
}

void store_rebuild_hints(Store *store)
{
    for (uint32_t slot = 0; slot < store->entities.slots.count; slot++) {
        store->entities.slots.items[slot].pool_hints = 0;
    }
    for (uint32_t i = 0; i < store->component_count; i++) {
        BITSET_EACH (slot, &store->components[i].present) {
            hint_at(store, &store->components[i], slot);
        }
    }
}

void store_end_tick(Store *store)
{
    entities_recycle(&store->entities);
    for (uint32_t i = 0; i < store->component_count; i++) {
        if (pool_compact(&store->components[i], store->memory)) {
            store->structure_version++;
        }
    }
}
