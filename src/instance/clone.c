#include "instance/clone.h"

#include "ecs/enabled.h"
#include "ecs/links.h"
#include "instance/derive.h"
#include "module/module.h"

typedef struct Cloning {
    Instance *instance;
    Store *store;
    uint32_t root;
    IdMap copies; /* From each original's slot to its copy's. */
} Cloning;

static bool mark(Memory *memory, Bitset *set, uint32_t slot)
{
    if (!bitset_reserve(set, memory, slot)) {
        return false;
    }
    bitset_add(set, slot);
    return true;
}

/* Gives the copy all that the instance knows of where the original came from. A name stays the
 * original's alone, unless it is only that of a child within what is copied. */
static bool copy_origin(const Cloning *cloning, uint32_t original, uint32_t copy)
{
    Instance *instance = cloning->instance;
    uint32_t holder = instance_origin(instance, original)->parent;
    bool gives_up_name = holder == ORIGIN_SCENE || instance_is_clone(instance, original) ||
                         (original == cloning->root && holder != ORIGIN_NONE);
    if (gives_up_name && !mark(instance->memory, &cloning->store->entities.clones, copy)) {
        return false;
    }
    return instance_record_spawn(instance, copy, instance->spawn_records[original]) &&
           derive_as_clone(instance, copy, original);
}

static bool copy_enabled(Store *store, uint32_t original, uint32_t copy)
{
    Entities *entities = &store->entities;
    if (bitset_has(&entities->owns_enabled, original) &&
        !mark(store->memory, &entities->owns_enabled, copy)) {
        return false;
    }
    return !bitset_has(&entities->disabled, original) || enabled_set(store, copy, false);
}

static bool create_copy(Cloning *cloning, uint32_t original)
{
    Store *store = cloning->store;
    uint32_t parent = hierarchy_node(&store->hierarchy, original).parent;
    if (original != cloning->root) {
        parent = idmap_get(&cloning->copies, parent);
    }
    uint32_t copy = entity_slot(entities_create(&store->entities, store->memory));
    if (copy == 0) {
        return false;
    }
    /* One that fails before it is listed and attached would be out of the root's reach. */
    if (!idmap_put(&cloning->copies, store->memory, original, copy) ||
        !enabled_set_parent(store, copy, parent)) {
        store_destroy(store, copy);
        return false;
    }
    return copy_origin(cloning, original, copy) && copy_enabled(store, original, copy);
}

static Entity lead_to_copy(const void *context, Entity link)
{
    const Cloning *cloning = context;
    if (!store_alive(cloning->store, link)) {
        return entities_is_away(&cloning->store->entities, link) ? link : 0;
    }
    uint32_t copy = idmap_get(&cloning->copies, entity_slot(link));
    return copy != 0 ? store_entity(cloning->store, copy) : link;
}

static bool copy_component(const Cloning *cloning, Pool *pool, uint32_t original, uint32_t copy)
{
    uint32_t row = store_add(cloning->store, pool, copy);
    if (row == NOT_FOUND) {
        return false;
    }
    uint32_t from = pool_row(pool, original);
    for (uint32_t i = 0; i < pool->column_count; i++) {
        const Column *column = &pool->columns[i];
        Value value;
        if (!value_copy(cloning->store->memory, column->type, column_get(column, from), &value)) {
            return false;
        }
        links_rewrite(column->type, &value, lead_to_copy, cloning);
        column_fill(column, row, value);
        pool_field_flags(pool, row)[i] = pool_field_flags(pool, from)[i];
    }
    if (bitset_has(&pool->added, original)) {
        bitset_add(&pool->added, copy);
    }
    return true;
}

static bool copy_modules_state(const Cloning *cloning, uint32_t original, uint32_t copy)
{
    for (uint32_t i = 0; i < cloning->instance->module_count; i++) {
        const ModuleInstance *used = &cloning->instance->modules[i];
        if (used->module->cloned &&
            !used->module->cloned(used->state, store_entity(cloning->store, original),
                                  store_entity(cloning->store, copy))) {
            return false;
        }
    }
    return true;
}

/* All the entities come first, since a link may lead to any. */
static bool copy_tree(Cloning *cloning)
{
    const Store *store = cloning->store;
    uint32_t root = cloning->root;
    for (uint32_t slot = root; slot != 0;
         slot = hierarchy_next_within(&store->hierarchy, root, slot)) {
        if (!create_copy(cloning, slot)) {
            return false;
        }
    }
    for (uint32_t slot = root; slot != 0;
         slot = hierarchy_next_within(&store->hierarchy, root, slot)) {
        uint32_t copy = idmap_get(&cloning->copies, slot);
        for (Pool *pool = NULL; (pool = store_next_component(store, slot, pool));) {
            if (!copy_component(cloning, pool, slot, copy)) {
                return false;
            }
        }
        if (!copy_modules_state(cloning, slot, copy)) {
            return false;
        }
    }
    return true;
}

Entity clone_tree(Instance *instance, uint32_t root)
{
    Store *store = &instance->ecs.store;
    ASSERT(bitset_has(&store->entities.alive, root));
    Cloning cloning = {instance, store, root, {0}};
    bool whole = copy_tree(&cloning);
    uint32_t copy = idmap_get(&cloning.copies, root);
    idmap_free(&cloning.copies);
    if (whole) {
        return store_entity(store, copy);
    }
    if (bitset_has(&store->entities.alive, copy)) {
        store_destroy(store, copy);
    }
    return 0;
}

/* A spawned tree is no deeper than its origins, so this is bounded however deep play has nested. */
bool clone_contains(const Instance *instance, uint32_t slot)
{
    for (uint32_t origin = instance->spawn_records[slot].origin; slot != 0 && origin > ORIGIN_SCENE;
         origin = instance->origins.items[origin].parent) {
        if (instance_is_clone(instance, slot)) {
            return true;
        }
        slot = hierarchy_node(&instance->ecs.store.hierarchy, slot).parent;
    }
    return false;
}
