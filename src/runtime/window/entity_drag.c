#include "runtime/window/entity_drag.h"

#include "modules/transform_fields.h"

#include <math.h>
#include <string.h>

FIELD_SAME(POSITION_X, OFFSET_X);
FIELD_SAME(POSITION_Y, OFFSET_Y);

/* A scene with a window has both. */
static const Pool *pool_named(const Instance *instance, const char *name)
{
    const Catalog *catalog = &instance->definition->catalog;
    return store_pool(&instance->ecs.store,
                      catalog_find(catalog, SCHEMA_COMPONENT, name, strlen(name)));
}

static double read_real(const Pool *pool, uint32_t field, uint32_t slot)
{
    return column_get(&pool->columns[field], pool_row(pool, slot)).real;
}

static Point read_point(const Pool *pool, uint32_t slot)
{
    return (Point){read_real(pool, POSITION_X, slot), read_real(pool, POSITION_Y, slot)};
}

static void write_point(Store *store, const Pool *pool, uint32_t slot, Point point)
{
    store_write_real(store, pool, POSITION_X, slot, point.x);
    store_write_real(store, pool, POSITION_Y, slot, point.y);
}

static uint32_t parent_of(const Instance *instance, uint32_t slot)
{
    return hierarchy_node(&instance->ecs.store.hierarchy, slot).parent;
}

static bool follows(const Instance *instance, uint32_t slot)
{
    const Pool *positions = pool_named(instance, "Position");
    uint32_t parent = parent_of(instance, slot);
    return pool_has(pool_named(instance, "Offset"), slot) && pool_has(positions, slot) &&
           parent != 0 && pool_has(positions, parent);
}

bool entity_drag_find_point(const Instance *instance, Entity entity, LiveField *out)
{
    uint32_t slot = entity_slot(entity);
    const Pool *pool = pool_named(instance, follows(instance, slot) ? "Offset" : "Position");
    *out = (LiveField){.entity = entity, .ref = {pool->schema, POSITION_X}, .is_point = true};
    return pool_has(pool, slot);
}

Point entity_drag_read(const Instance *instance, const LiveField *point)
{
    return read_point(store_pool(&instance->ecs.store, point->ref.schema), live_field_slot(point));
}

/* As the next tick would, so that they are seen to come along. */
static void place_followers(Instance *instance, uint32_t root)
{
    Store *store = &instance->ecs.store;
    const Pool *positions = pool_named(instance, "Position");
    const Pool *offsets = pool_named(instance, "Offset");
    for (uint32_t slot = root; slot != 0;
         slot = hierarchy_next_within(&store->hierarchy, root, slot)) {
        if (follows(instance, slot)) {
            uint32_t parent = parent_of(instance, slot);
            write_point(store, positions, slot,
                        point_turned(read_point(positions, parent), read_point(offsets, slot),
                                     read_real(positions, POSITION_ANGLE, parent)));
        }
    }
}

static double shifted(double start, double shift, double fineness)
{
    return shift == 0 ? start : round((start + shift) * fineness) / fineness + 0.0;
}

void entity_drag_move(Instance *instance, const LiveField *point, Point start, Point shift,
                      double fineness)
{
    Store *store = &instance->ecs.store;
    uint32_t slot = live_field_slot(point);
    if (follows(instance, slot)) {
        double angle =
            read_real(pool_named(instance, "Position"), POSITION_ANGLE, parent_of(instance, slot));
        shift = point_turned((Point){0}, shift, -angle);
    }
    write_point(store, store_pool(store, point->ref.schema), slot,
                (Point){shifted(start.x, shift.x, fineness), shifted(start.y, shift.y, fineness)});
    place_followers(instance, slot);
}
