/* The public calls that make, find and reshape entities. */
#include "ecs/cursor.h"
#include "instance/entity_paths.h"
#include "instance/spawn.h"
#include "runtime/host/block.h"
#include "runtime/host/guards.h"

static COLD tess_status refuse_spawn(tess_world *world, const Prefab *prefab)
{
    return spawn_is_possible(world->current.instance, prefab, refusal_begin(world))
               ? refuse_for_memory(world)
               : refusal_end(world, TESS_ERROR);
}

tess_status tess_spawn(tess_world *world, tess_id prefab, tess_entity *out)
{
    if (out) {
        *out = (tess_entity){0};
    }
    if (!may_access(world, MAY_CHANGE)) {
        return refuse_access(world, true);
    }
    const ResolvedId *resolved = resolved_id(world, prefab);
    const Prefab *chosen = resolved ? resolved->prefab : NULL;
    if (!chosen && prefab.bits != 0) {
        return refuse_id(world, prefab, id_is(world, prefab, TESS_PREFAB, false), "a prefab");
    }
    Instance *instance = world->current.instance;
    HostBlock *block = world->host_api.block;
    bool possible = spawn_is_possible(instance, chosen, &world->error) &&
                    (!block || !chosen || host_block_expect_rows(block, chosen->blueprint->size));
    Entity entity = possible ? spawn_prefab(instance, chosen) : 0;
    if (entity == 0) {
        return refuse_spawn(world, chosen);
    }
    if (out) {
        out->bits = entity;
    }
    return TESS_OK;
}

tess_status tess_find(tess_world *world, const char *path, tess_entity *out)
{
    if (out) {
        *out = (tess_entity){0};
    }
    if (!may_access(world, MAY_LOOK) || !path || !out) {
        return refuse_access(world, path && out);
    }
    out->bits = store_entity(store_of(world), entity_path_find(world->current.instance, path));
    return out->bits != 0 ? TESS_OK
                          : runtime_refuse(world, TESS_NOT_FOUND, "there is no entity '%s'", path);
}

bool tess_entity_alive(const tess_world *world, tess_entity entity)
{
    return world && world->current.instance && store_alive(store_of(world), entity.bits);
}

tess_status tess_entity_destroy(tess_world *world, tess_entity entity)
{
    if (!may_access(world, MAY_CHANGE)) {
        return refuse_access(world, true);
    }
    Store *store = store_of(world);
    if (!store_alive(store, entity.bits)) {
        return refuse_entity(world, entity);
    }
    uint32_t root = entity_slot(entity.bits);
    for (uint32_t slot = root; world->host_api.block && slot != 0;
         slot = hierarchy_next_within(&store->hierarchy, root, slot)) {
        host_block_put(world->host_api.block, slot);
    }
    return store_destroy(store, root) ? TESS_OK : refuse_for_memory(world);
}

/* NULL if the call must be refused. */
static inline Pool *pool_for(const tess_world *world, Permission access, tess_entity entity,
                             tess_id component)
{
    const ResolvedId *resolved = may_access(world, access) ? resolved_id(world, component) : NULL;
    return resolved && store_alive(store_of(world), entity.bits) ? resolved->component : NULL;
}

static COLD tess_status refuse_pool(tess_world *world, Permission access, tess_entity entity,
                                    tess_id component)
{
    if (!may_access(world, access)) {
        return refuse_access(world, true);
    }
    return store_alive(store_of(world), entity.bits)
               ? refuse_id(world, component, id_is(world, component, TESS_COMPONENT, false),
                           "a component")
               : refuse_entity(world, entity);
}

static NOINLINE bool add_within_block(HostBlock *block, Instance *instance, uint32_t slot,
                                      Pool *pool)
{
    host_block_put(block, slot);
    bool added =
        host_block_expect_rows(block, 1) && spawn_component(instance, slot, pool) != NOT_FOUND;
    host_block_fetch(block, slot);
    return added;
}

tess_status tess_add(tess_world *world, tess_entity entity, tess_id component)
{
    Pool *pool = pool_for(world, MAY_CHANGE, entity, component);
    if (!pool) {
        return refuse_pool(world, MAY_CHANGE, entity, component);
    }
    uint32_t slot = entity_slot(entity.bits);
    HostBlock *block = world->host_api.block;
    bool added = pool_has(pool, slot) ||
                 (block ? add_within_block(block, world->current.instance, slot, pool)
                        : spawn_component(world->current.instance, slot, pool) != NOT_FOUND);
    return added ? TESS_OK : refuse_for_memory(world);
}

tess_status tess_remove(tess_world *world, tess_entity entity, tess_id component)
{
    Pool *pool = pool_for(world, MAY_CHANGE, entity, component);
    if (!pool) {
        return refuse_pool(world, MAY_CHANGE, entity, component);
    }
    uint32_t slot = entity_slot(entity.bits);
    if (world->host_api.block) {
        host_block_put(world->host_api.block, slot);
    }
    return !pool_has(pool, slot) || store_remove(store_of(world), pool, slot)
               ? TESS_OK
               : refuse_for_memory(world);
}

tess_status tess_has(tess_world *world, tess_entity entity, tess_id component, bool *out)
{
    if (!out) {
        return refuse_access(world, false);
    }
    const Pool *pool = pool_for(world, MAY_LOOK, entity, component);
    *out = pool && pool_has(pool, entity_slot(entity.bits));
    return pool ? TESS_OK : refuse_pool(world, MAY_LOOK, entity, component);
}

static tess_status list_matches(tess_world *world, Aspect aspect, tess_entity *out, size_t capacity)
{
    const Store *store = store_of(world);
    Matches *matches = &world->host_api.matches;
    if (!query_snapshot(store, aspect, NULL, matches)) {
        return refuse_for_memory(world);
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
    if (!may_access(world, MAY_LOOK) || !count || (!out && capacity > 0)) {
        return refuse_access(world, count && (out || capacity == 0));
    }
    const char *const *const lists[] = {all, none, any};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (list_length(lists[i]) > LONGEST_LIST) {
            return runtime_refuse(world, TESS_INVALID_ARGUMENT, "a list has more than %d names",
                                  LONGEST_LIST);
        }
    }
    const Catalog *catalog = &world->current.definition->catalog;
    AspectStep steps[NAMED_ASPECT_STEPS];
    Aspect aspect;
    Buffer why_not = {.memory = &world->memory};
    tess_status status = !aspect_of_names(catalog, lists, steps, &aspect, &why_not)
                             ? runtime_refuse(world, TESS_NOT_FOUND, "%s", buffer_string(&why_not))
                         : capacity > 0 ? list_matches(world, aspect, out, capacity)
                                        : TESS_OK;
    buffer_free(&why_not);
    *count = status == TESS_OK ? query_count(store_of(world), aspect) : 0;
    return status;
}
