/* The public calls that find, describe, change and destroy entities. */
#include "ecs/cursor.h"
#include "ecs/links.h"
#include "instance/entity_paths.h"
#include "instance/spawn.h"
#include "runtime/host/arguments.h"
#include "runtime/host/block.h"
#include "runtime/host/guards.h"
#include "runtime/host/ids.h"

#include <string.h>

tess_status tess_find(tess_world *world, const char *path, tess_entity *out)
{
    if (out) {
        *out = (tess_entity){0};
    }
    if (!guard_allows(world, MAY_READ) || !path || !out) {
        return guard_fail_access(world, path && out);
    }
    out->bits = store_entity(runtime_store(world), entity_path_find(world->current.instance, path));
    if (out->bits == 0) {
        return runtime_fail(world, TESS_NOT_FOUND, "there is no entity '%s'", path);
    }
    return TESS_OK;
}

bool tess_entity_alive(const tess_world *world, tess_entity entity)
{
    return world && world->current.instance && store_alive(runtime_store(world), entity.bits);
}

static tess_entity_info describe(const Instance *instance, uint32_t slot)
{
    const Store *store = &instance->ecs.store;
    const Origin *origin = instance_origin(instance, slot);
    const char *name = entity_path_shown_name(instance, slot);
    HierarchyNode node = hierarchy_node(&store->hierarchy, slot);
    return (tess_entity_info){.name = name,
                              .prefab = origin->prefab,
                              .parent = {store_entity(store, node.parent)},
                              .first_child = {store_entity(store, node.first_child)},
                              .next_sibling = {store_entity(store, node.next)},
                              .number =
                                  name && origin->numbered ? instance->spawn_records[slot].copy : 0,
                              .enabled = !bitset_has(&store->entities.disabled, slot)};
}

tess_status tess_entity_describe(tess_world *world, tess_entity entity, tess_entity_info *out)
{
    if (!world || !out) {
        return guard_fail_access(world, false);
    }
    size_t size = out->size;
    if (size < sizeof size || size > sizeof *out) {
        return runtime_fail(world, TESS_INVALID_ARGUMENT, "a tess_entity_info needs its 'size'");
    }
    tess_entity_info info = {0};
    tess_status status = TESS_OK;
    if (!guard_allows(world, MAY_READ)) {
        status = guard_fail_access(world, true);
    } else if (!store_alive(runtime_store(world), entity.bits)) {
        status = guard_fail_entity(world, entity);
    } else {
        info = describe(world->current.instance, entity_slot(entity.bits));
    }
    info.size = size;
    memcpy(out, &info, size);
    return status;
}

tess_status tess_entity_destroy(tess_world *world, tess_entity entity)
{
    if (!guard_allows(world, MAY_WRITE)) {
        return guard_fail_access(world, true);
    }
    Store *store = runtime_store(world);
    if (!store_alive(store, entity.bits)) {
        return guard_fail_entity(world, entity);
    }
    uint32_t root = entity_slot(entity.bits);
    HostBlock *block = world->host_api.block;
    /* Links lead anywhere: to a lane that has just been given one, or whose link gets cleared. */
    bool reaches_any_lane = block && store->follows_links;
    if (reaches_any_lane) {
        host_block_put_all(block);
    }
    for (uint32_t slot = root; block && slot != 0;
         slot = hierarchy_next_within(&store->hierarchy, root, slot)) {
        host_block_put(block, slot);
    }
    bool destroyed = links_destroy(store, root);
    store->cascade_broke_off = false;
    if (reaches_any_lane) {
        host_block_fetch_all(block);
    }
    if (!destroyed) {
        return guard_fail_out_of_memory(world);
    }
    return TESS_OK;
}

/* NULL if the call must fail. */
static inline Pool *pool_for(tess_world *world, Permission access, tess_entity entity,
                             tess_id component)
{
    const ResolvedId *resolved = guard_allows(world, access) ? ids_get(world, component) : NULL;
    return resolved && store_alive(runtime_store(world), entity.bits) ? resolved->component : NULL;
}

static COLD tess_status fail_pool(tess_world *world, Permission access, tess_entity entity,
                                  tess_id component)
{
    if (!guard_allows(world, access)) {
        return guard_fail_access(world, true);
    }
    if (!store_alive(runtime_store(world), entity.bits)) {
        return guard_fail_entity(world, entity);
    }
    return guard_fail_id(world, component, ids_is(world, component, TESS_COMPONENT, false),
                         "a component");
}

static NOINLINE bool add_within_block(HostBlock *block, Instance *instance, uint32_t slot,
                                      Pool *pool)
{
    host_block_put(block, slot);
    bool added = false;
    if (host_block_expect_rows(block, 1)) {
        added = spawn_component(instance, slot, pool) != NOT_FOUND;
    }
    host_block_fetch(block, slot);
    return added;
}

tess_status tess_add(tess_world *world, tess_entity entity, tess_id component)
{
    Pool *pool = pool_for(world, MAY_WRITE, entity, component);
    if (!pool) {
        return fail_pool(world, MAY_WRITE, entity, component);
    }
    uint32_t slot = entity_slot(entity.bits);
    HostBlock *block = world->host_api.block;
    if (pool_has(pool, slot)) {
        return TESS_OK;
    }
    bool added;
    if (block) {
        added = add_within_block(block, world->current.instance, slot, pool);
    } else {
        added = spawn_component(world->current.instance, slot, pool) != NOT_FOUND;
    }
    if (!added && derive_explain_failure(world->current.instance, runtime_error_begin(world))) {
        return runtime_error_end(world, TESS_ERROR);
    }
    return added ? TESS_OK : guard_fail_out_of_memory(world);
}

tess_status tess_remove(tess_world *world, tess_entity entity, tess_id component)
{
    Pool *pool = pool_for(world, MAY_WRITE, entity, component);
    if (!pool) {
        return fail_pool(world, MAY_WRITE, entity, component);
    }
    uint32_t slot = entity_slot(entity.bits);
    if (world->host_api.block) {
        host_block_put(world->host_api.block, slot);
    }
    if (pool_has(pool, slot) && !store_remove(runtime_store(world), pool, slot)) {
        return guard_fail_out_of_memory(world);
    }
    return TESS_OK;
}

tess_status tess_has(tess_world *world, tess_entity entity, tess_id component, bool *out)
{
    if (!out) {
        return guard_fail_access(world, false);
    }
    const Pool *pool = pool_for(world, MAY_READ, entity, component);
    *out = pool && pool_has(pool, entity_slot(entity.bits));
    if (!pool) {
        return fail_pool(world, MAY_READ, entity, component);
    }
    return TESS_OK;
}

static tess_status list_matches(tess_world *world, Aspect aspect, tess_entity *out, size_t capacity)
{
    const Store *store = runtime_store(world);
    Matches *matches = &world->host_api.matches;
    if (!query_snapshot(store, aspect, NULL, matches)) {
        return guard_fail_out_of_memory(world);
    }
    Cursor cursor = cursor_over(store, aspect, matches->items, matches->count);
    for (uint32_t slot; capacity > 0 && (slot = cursor_next(&cursor)) != 0; capacity--) {
        out++->bits = store_entity(store, slot);
    }
    return TESS_OK;
}

tess_status tess_query(tess_world *world, const char *const *all, const char *const *none,
                       const char *const *any, tess_entity *out, size_t capacity, size_t *count)
{
    if (count) {
        *count = 0;
    }
    if (!guard_allows(world, MAY_READ) || !count || (!out && capacity > 0)) {
        return guard_fail_access(world, count && (out || capacity == 0));
    }
    const char *const *const lists[] = {all, none, any};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (arguments_list_length(lists[i]) > LONGEST_LIST) {
            return runtime_fail(world, TESS_INVALID_ARGUMENT, "a list has more than %d names",
                                LONGEST_LIST);
        }
    }
    const Catalog *catalog = &world->current.definition->catalog;
    AspectStep steps[NAMED_ASPECT_STEPS];
    Aspect aspect;
    Buffer why_not = {.memory = &world->memory};
    tess_status status = TESS_OK;
    if (!arguments_aspect(catalog, lists, steps, &aspect, &why_not)) {
        status = runtime_fail(world, TESS_NOT_FOUND, "%s", buffer_string(&why_not));
    } else if (capacity > 0) {
        status = list_matches(world, aspect, out, capacity);
    }
    buffer_free(&why_not);
    *count = status == TESS_OK ? query_count(runtime_store(world), aspect) : 0;
    return status;
}
