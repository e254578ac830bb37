/* Walks up the hierarchy to a collider's body, and places outlines for the window. */
#include "modules/physics/mounts.h"

#include "ecs/enabled.h"
#include "modules/physics/check_values.h"
#include "modules/physics/geometry.h"

Pools mount_pools(const ModuleContext *context)
{
    return (Pools){&context->world->store,           module_pool(context, "Position"),
                   module_pool(context, "Velocity"), module_pool(context, "Offset"),
                   module_pool(context, "Body"),     module_pool(context, "Collider"),
                   module_pool(context, "Joint"),    module_pool(context, "Physics")};
}

static uint32_t parent_of(const Pools *pools, uint32_t slot)
{
    return hierarchy_node(&pools->store->hierarchy, slot).parent;
}

static void add_offset(const Pools *pools, Mount *mount)
{
    if (pool_has(pools->offset, mount->slot)) {
        mount->x += pool_get(pools->offset, mount->slot, OFFSET_X).real;
        mount->y += pool_get(pools->offset, mount->slot, OFFSET_Y).real;
    }
    mount->slot = parent_of(pools, mount->slot);
}

Mount mount_on_ancestor(const Pools *pools, uint32_t slot)
{
    Mount mount = {.slot = slot};
    while (mount.slot != 0 && !pool_has(pools->body, mount.slot)) {
        add_offset(pools, &mount);
    }
    return mount.slot != 0 ? mount : (Mount){.slot = slot};
}

void mount_read_position(const Pools *pools, uint32_t slot, Value *position)
{
    ASSERT(pool_has(pools->position, slot));
    Mount root = {.slot = slot};
    while (pool_has(pools->offset, root.slot) && !pool_has(pools->body, root.slot) &&
           pool_has(pools->position, parent_of(pools, root.slot))) {
        add_offset(pools, &root);
    }
    field_layout_read(POSITION_LAYOUT, pools->position, root.slot, position);
    if (root.slot != slot) {
        Outline point = {.x = root.x, .y = root.y};
        geometry_move(&point, position[POSITION_X].real, position[POSITION_Y].real,
                      position[POSITION_ANGLE].real);
        position[POSITION_X].real = point.x;
        position[POSITION_Y].real = point.y;
    }
}

void physics_each_outline(const ModuleContext *module, OutlineVisitor visit, void *context)
{
    if (!definition_uses(module->definition, &PHYSICS_MODULE.extension)) {
        return;
    }
    Pools pools = mount_pools(module);
    double scale = pool_get(pools.settings, RESOURCE_SLOT, PHYSICS_PIXELS_PER_METER).real;
    BITSET_EACH (slot, &pools.collider->present) {
        Value collider[COLLIDER_FIELDS];
        Value at[POSITION_FIELDS];
        Fault fault;
        Mount mount = mount_of(&pools, slot);
        field_layout_read(COLLIDER_LAYOUT, pools.collider, slot, collider);
        if (enabled_is_hidden(pools.store, slot) || !pool_has(pools.position, mount.slot) ||
            !check_collider(collider, scale, &fault)) {
            continue;
        }
        mount_read_position(&pools, mount.slot, at);
        Outline outline = geometry_outline(collider, scale);
        geometry_move(&outline, mount.x, mount.y, 0);
        geometry_move(&outline, at[POSITION_X].real, at[POSITION_Y].real, at[POSITION_ANGLE].real);
        outline.sensor = collider[COLLIDER_SENSOR].integer != 0;
        outline.is_static = !pool_has(pools.body, mount.slot) ||
                            pool_get(pools.body, mount.slot, BODY_TYPE).integer == BODY_TYPE_STATIC;
        if (check_pose(at, scale, &fault)) {
            visit(context, &outline);
        }
    }
}
