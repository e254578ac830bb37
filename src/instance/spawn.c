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

static uint32_t create_slot(Instance *instance)
{
    return entity_slot(entities_create(&instance->ecs.store.entities, instance->memory));
}

/* `request` is for its derivation, should it need one. */
static bool fill_tree(Instance *instance, DeriveRequest *request, SpawnRecord spawned,
                      uint32_t parent);

uint32_t spawn_create_tree(Instance *instance, SpawnRecord spawned, uint32_t parent,
                           Diagnostics *diagnostics)
{
    DeriveRequest request = {.slot = create_slot(instance), .diagnostics = diagnostics};
    if (request.slot == 0 || !fill_tree(instance, &request, spawned, parent)) {
        return 0;
    }
    return request.slot;
}

static bool create_children(Instance *instance, const DeriveRequest *request,
                            const Blueprint *blueprint)
{
    uint32_t slot = request->slot;
    for (uint32_t i = 0; i < blueprint->child_count; i++) {
        const ChildInit *child = &blueprint->children[i];
        uint32_t origin = origin_for_child(instance, instance->spawn_records[slot].origin, child);
        uint32_t count =
            child->count_varies ? derive_child_count(instance, slot, child) : child->count;
        for (uint32_t copy = 1; copy <= count; copy++) {
            if (origin == NOT_FOUND || spawn_create_tree(instance, (SpawnRecord){origin, copy},
                                                         slot, request->diagnostics) == 0) {
                return false;
            }
        }
    }
    return true;
}

/* What was given to a root is kept with each descendant, which may be moved away and only then come
 * to need it. */
static bool needs_derivation(const Instance *instance, const Origin *origin, uint32_t parent)
{
    const Derivation *outer =
        origin->parent > ORIGIN_SCENE ? instance_derivation(instance, parent) : NULL;
    return origin->derives || (outer && outer->with.count > 0);
}

static bool fill_tree(Instance *instance, DeriveRequest *request, SpawnRecord spawned,
                      uint32_t parent)
{
    Store *store = &instance->ecs.store;
    uint32_t slot = request->slot;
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
    bool disabled = blueprint->disabled;
    if (needs_derivation(instance, &instance->origins.items[spawned.origin], parent)) {
        if (derive(instance, request) != DERIVED) {
            return false;
        }
        disabled = derive_is_disabled(instance, slot);
    }
    if (disabled && !enabled_set(store, slot, false)) {
        return false;
    }
    for (uint32_t i = 0; i < blueprint->component_count; i++) {
        const ComponentInit *component = &blueprint->components[i];
        const Value *values = derive_body_values(instance, slot, component->schema, component);
        if (!values || store_add_from(store, &store->components[component->schema->index], slot,
                                      values, NULL) == NOT_FOUND) {
            return false;
        }
    }
    return blueprint->child_count == 0 || create_children(instance, request, blueprint);
}

static bool bind_component(Instance *instance, uint32_t slot, const ComponentInit *component)
{
    if (!component->schema->record.holds_entities) {
        return true;
    }
    const Pool *pool = store_pool(&instance->ecs.store, component->schema);
    const Value *values = derive_body_values(instance, slot, component->schema, component);
    LinkScope scope;
    const LinkResolver *resolver = link_scope_init(&scope, instance, slot);
    for (uint32_t i = 0; values && i < pool->column_count; i++) {
        const Column *column = &pool->columns[i];
        Value value;
        if (literal_has_links(column->type, values[i])) {
            if (!literal_instantiate(instance->memory, column->type, values[i], resolver, &value)) {
                return false;
            }
            store_write(&instance->ecs.store, pool, i, slot, pool_row(pool, slot), value);
        }
    }
    return values != NULL;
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

Entity spawn_prefab(Instance *instance, const Prefab *prefab, SpawnOptions options)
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
    uint64_t room = MAX_ENTITIES - instance->ecs.store.entities.count;
    DeriveRequest request = {.slot = slot,
                             .is_spawn = true,
                             .given = options.given,
                             .given_count = options.given_count,
                             .room = &room};
    bool whole = fill_tree(instance, &request, (SpawnRecord){origin, 1}, options.parent);
    if (whole && prefab && prefab->blueprint->has_links) {
        whole = spawn_link_tree(instance, slot);
    }
    if (!whole && bitset_has(&instance->ecs.store.entities.alive, slot)) {
        store_destroy(&instance->ecs.store, slot);
    }
    if (!whole) {
        return 0;
    }
    return store_entity(&instance->ecs.store, slot);
}

uint32_t spawn_component(Instance *instance, uint32_t slot, Pool *pool)
{
    ASSERT(!pool_has(pool, slot));
    const ComponentInit *component =
        blueprint_find_component(instance_origin(instance, slot)->blueprint, pool->schema);
    if (!component && pool->schema->recipes &&
        derive(instance, &(DeriveRequest){.slot = slot, .adding = pool->schema}) != DERIVED) {
        return NOT_FOUND;
    }
    const Value *values = derive_body_values(instance, slot, pool->schema, component);
    if (!values) {
        return NOT_FOUND;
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
