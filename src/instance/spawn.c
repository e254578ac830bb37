#include "instance/spawn.h"

#include "ecs/enabled.h"
#include "instance/link_scope.h"
#include "instance/origins.h"

bool spawn_is_possible(const Instance *instance, const Prefab *prefab, Buffer *why_not)
{
    const Entities *entities = &instance->ecs.store.entities;
    uint64_t size = prefab ? prefab->blueprint->size : 1;
    if (prefab && prefab->abstract) {
        buffer_format(why_not, "%s is abstract: it can be extended, not spawned", prefab->name);
    } else if (prefab && prefab->dangling) {
        const Link *link = prefab->dangling;
        buffer_format(why_not,
                      "%s can't be spawned by itself: it names '%s' (%s:%u), which is neither in "
                      "it nor in the scene",
                      prefab->name, link->path, link->place.source->path, link->place.line);
    } else if (entities->count + size > MAX_ENTITIES || entities_full(entities)) {
        buffer_add(why_not, "this spawn is past the limit of 16 million entities");
    } else {
        return true;
    }
    return false;
}

static bool fill_tree(Instance *instance, uint32_t slot, SpawnRecord spawned, uint32_t parent);

static uint32_t create_slot(Instance *instance)
{
    return entity_slot(entities_create(&instance->ecs.store.entities, instance->memory));
}

uint32_t spawn_create_tree(Instance *instance, SpawnRecord spawned, uint32_t parent)
{
    uint32_t slot = create_slot(instance);
    if (slot == 0 || !fill_tree(instance, slot, spawned, parent)) {
        return 0;
    }
    return slot;
}

static bool create_children(Instance *instance, uint32_t slot, const Blueprint *blueprint)
{
    for (uint32_t i = 0; i < blueprint->child_count; i++) {
        uint32_t origin = origin_for_child(instance, instance->spawn_records[slot].origin,
                                           &blueprint->children[i]);
        for (uint32_t copy = 1; copy <= blueprint->children[i].count; copy++) {
            if (origin == NOT_FOUND ||
                spawn_create_tree(instance, (SpawnRecord){origin, copy}, slot) == 0) {
                return false;
            }
        }
    }
    return true;
}

static bool fill_tree(Instance *instance, uint32_t slot, SpawnRecord spawned, uint32_t parent)
{
    Store *store = &instance->ecs.store;
    /* A child that fails before it is attached would be out of its root's reach. */
    if (parent != 0 && !enabled_set_parent(store, slot, parent)) {
        store_destroy(store, slot);
        return false;
    }
    if (!instance_record_spawn(instance, slot, spawned)) {
        return false;
    }
    const Blueprint *blueprint = instance->origins.items[spawned.origin].blueprint;
    if (!blueprint) {
        return true;
    }
    if (blueprint->disabled && !enabled_set(store, slot, false)) {
        return false;
    }
    for (uint32_t i = 0; i < blueprint->component_count; i++) {
        const ComponentInit *component = &blueprint->components[i];
        if (store_add_from(store, &store->components[component->schema->index], slot,
                           component_init_values(component, spawned.copy), NULL) == NOT_FOUND) {
            return false;
        }
    }
    return create_children(instance, slot, blueprint);
}

static bool bind_component(Instance *instance, uint32_t slot, const ComponentInit *component)
{
    const Pool *pool = store_pool(&instance->ecs.store, component->schema);
    LinkScope scope;
    const LinkResolver *resolver = link_scope_init(&scope, instance, slot);
    for (uint32_t i = 0; i < pool->column_count; i++) {
        const Column *column = &pool->columns[i];
        Value value;
        if (literal_has_links(column->type, component->values[i])) {
            if (!literal_instantiate(instance->memory, column->type, component->values[i], resolver,
                                     &value)) {
                return false;
            }
            store_write(&instance->ecs.store, pool, i, slot, pool_row(pool, slot), value);
        }
    }
    return true;
}

bool spawn_link_tree(Instance *instance, uint32_t root)
{
    const Blueprint *blueprint = instance_origin(instance, root)->blueprint;
    if (!blueprint || !blueprint->has_links) {
        return true;
    }
    for (uint32_t i = 0; i < blueprint->component_count; i++) {
        if (!bind_component(instance, root, &blueprint->components[i])) {
            return false;
        }
    }
    CHILDREN_EACH (child, &instance->ecs.store.hierarchy, root) {
        if (!spawn_link_tree(instance, child)) {
            return false;
        }
    }
    return true;
}

Entity spawn_prefab(Instance *instance, const Prefab *prefab)
{
    ASSERT(!prefab || !prefab->abstract);
    uint32_t origin = ORIGIN_NONE;
    if (prefab) {
        origin = origin_for_prefab(instance, prefab);
    }
    if (origin == NOT_FOUND) {
        return 0;
    }
    uint32_t slot = create_slot(instance);
    if (slot == 0) {
        return 0;
    }
    bool whole = fill_tree(instance, slot, (SpawnRecord){origin, 1}, 0);
    if (whole && prefab && prefab->blueprint->has_links) {
        whole = spawn_link_tree(instance, slot);
    }
    if (!whole) {
        store_destroy(&instance->ecs.store, slot);
        return 0;
    }
    return store_entity(&instance->ecs.store, slot);
}

uint32_t spawn_component(Instance *instance, uint32_t slot, Pool *pool)
{
    ASSERT(!pool_has(pool, slot));
    const ComponentInit *component =
        blueprint_find_component(instance_origin(instance, slot)->blueprint, pool->schema);
    const Value *values = pool->schema->defaults;
    if (component) {
        values = component_init_values(component, instance->spawn_records[slot].copy);
    }
    LinkScope scope;
    const LinkResolver *resolver = NULL;
    if (pool->schema->record.holds_entities) {
        resolver = link_scope_init(&scope, instance, slot);
    }
    uint32_t row = store_add_from(&instance->ecs.store, pool, slot, values, resolver);
    if (row != NOT_FOUND) {
        bitset_add(&pool->added, slot);
    }
    return row;
}
