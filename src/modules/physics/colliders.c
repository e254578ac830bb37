/* Keeps the engine's shapes in agreement with the Colliders. */
#include "modules/physics/colliders.h"

#include "base/hash.h"
#include "ecs/enabled.h"
#include "modules/physics/geometry.h"
#include "modules/physics/joints.h"

#include <string.h>

enum {
    MOUNT_X = COLLIDER_FIELDS + OFFSET_X,
    MOUNT_Y = COLLIDER_FIELDS + OFFSET_Y,
    REMEMBERED_FIELDS = COLLIDER_FIELDS + OFFSET_FIELDS,
};

/* Lists change in place, so only their contents tell. */
static int64_t hash_points(Value points)
{
    uint64_t hash = fields_list_count(points);
    for (uint32_t i = 0; i < fields_list_count(points); i++) {
        Value point = points.container->items[i];
        hash = hash_word(hash, fields_list_count(point));
        for (uint32_t j = 0; j < fields_list_count(point); j++) {
            hash = hash_word(hash, (uint64_t)point.container->items[j].integer);
        }
    }
    return (int64_t)hash;
}

static int64_t hash_names(Value names)
{
    uint64_t hash = fields_list_count(names);
    for (uint32_t i = 0; i < fields_list_count(names); i++) {
        const String *name = names.container->items[i].text;
        hash = hash_bytes(hash_word(hash, string_length(name)), string_bytes(name),
                          string_length(name));
    }
    return (int64_t)hash;
}

/* MAX_LAYERS if every one is named, by a collider or in `named`. */
static uint32_t unused_layer(const Simulation *simulation, uint64_t named)
{
    if (simulation->layer_count < MAX_LAYERS) {
        return simulation->layer_count;
    }
    named |= simulation->terrain_layer;
    BITSET_EACH (slot, &simulation->colliders.slots) {
        named |= ((const ColliderRecord *)records_find(&simulation->colliders, slot))->layers;
    }
    return named == UINT64_MAX ? MAX_LAYERS : ctz64(~named);
}

/* Gives the name's bit to the spec's layer or to its mask, as `field` says. */
static bool add_layer(Simulation *simulation, String *name, uint32_t field, ShapeSpec *spec,
                      Fault *fault)
{
    uint32_t index = 0;
    while (index < simulation->layer_count &&
           string_compare(simulation->layers[index], name) != 0) {
        index++;
    }
    if (index == simulation->layer_count) {
        index = unused_layer(simulation, spec->layer | spec->mask);
        if (index == MAX_LAYERS) {
            return check_fail(fault, field, "names '%.40s', but a world can have only %d layers",
                              string_bytes(name), MAX_LAYERS);
        }
        string_release(simulation->layers[index]);
        simulation->layers[index] = string_retain(name);
        if (index == simulation->layer_count) {
            simulation->layer_count++;
        }
    }
    uint64_t *bits = field == COLLIDER_LAYER ? &spec->layer : &spec->mask;
    *bits |= (uint64_t)1 << index;
    return true;
}

uint64_t colliders_layer_bit(Simulation *simulation, String *name)
{
    ShapeSpec spec = {0};
    Fault fault;
    add_layer(simulation, name, COLLIDER_LAYER, &spec, &fault);
    return spec.layer;
}

static bool make_spec(Simulation *simulation, const Value *fields, Mount mount, ShapeSpec *spec,
                      Fault *fault)
{
    if (!check_collider(fields, simulation->scale, fault)) {
        return false;
    }
    Value others = fields[COLLIDER_COLLIDES_WITH];
    Outline outline = geometry_outline(fields, simulation->scale);
    geometry_move(&outline, mount.x, mount.y, 0);
    *spec = (ShapeSpec){.geometry = geometry_in_metres(&outline, simulation->scale),
                        .density = (float)fields[COLLIDER_DENSITY].real,
                        .friction = (float)fields[COLLIDER_FRICTION].real,
                        .restitution = (float)fields[COLLIDER_RESTITUTION].real,
                        .sensor = fields[COLLIDER_SENSOR].integer != 0,
                        .one_way = fields[COLLIDER_ONE_WAY].integer != 0};
    if (!add_layer(simulation, fields[COLLIDER_LAYER].text, COLLIDER_LAYER, spec, fault)) {
        return false;
    }
    for (uint32_t i = 0; i < fields_list_count(others); i++) {
        if (!add_layer(simulation, others.container->items[i].text, COLLIDER_COLLIDES_WITH, spec,
                       fault)) {
            return false;
        }
    }
    return true;
}

static void check_layers(Physics *physics, const Value *fields)
{
    Diagnostics *diagnostics = physics->context->diagnostics;
    Value others = fields[COLLIDER_COLLIDES_WITH];
    layer_names_check_live(&physics->layer_names, diagnostics, "Collider.layer",
                           string_bytes(fields[COLLIDER_LAYER].text), LAYER_HELD);
    for (uint32_t i = 0; i < fields_list_count(others); i++) {
        layer_names_check_live(&physics->layer_names, diagnostics, "Collider.collides_with",
                               string_bytes(others.container->items[i].text), LAYER_SOUGHT);
    }
}

static void remove_shape(Simulation *simulation, ColliderRecord *collider)
{
    if (collider->handle && bodies_alive(simulation, collider->body)) {
        engine_shape_destroy(collider->handle);
        joints_note_change(simulation, collider->body.slot);
    }
    collider->handle = NULL;
}

static void apply(Physics *physics, ColliderRecord *collider, Mount mount, const Value *remembered)
{
    Simulation *simulation = physics->simulation;
    uint32_t slot = entity_slot(collider->entity);
    Value fields[COLLIDER_FIELDS];
    ShapeSpec spec;
    Fault fault;
    field_layout_read(COLLIDER_LAYOUT, physics->pools.collider, slot, fields);
    if (!check_offset(&remembered[COLLIDER_FIELDS], simulation->scale, &fault)) {
        simulation_report(physics, physics->pools.offset, slot, &fault, &collider->reported);
        return;
    }
    if (!make_spec(simulation, fields, mount, &spec, &fault)) {
        simulation_report(physics, physics->pools.collider, slot, &fault, &collider->reported);
        return;
    }
    check_layers(physics, fields);
    spec.tag = collider->entity;
    collider->layers = spec.layer | spec.mask;
    if (spec.mask == 0) {
        spec.mask = UINT64_MAX; /* An empty collides_with means all. */
    }
    if (fields[COLLIDER_SHAPE].integer != collider->fields[COLLIDER_SHAPE].integer) {
        remove_shape(simulation, collider);
    }
    if (collider->handle) {
        engine_shape_change(collider->handle, &spec);
    } else {
        collider->handle =
            engine_shape_create(bodies_at(simulation, collider->body)->handle, &spec);
        physics->out_of_memory |= !collider->handle;
    }
    joints_note_change(simulation, collider->body.slot);
    string_retain(fields[COLLIDER_LAYER].text);
    string_release(collider->fields[COLLIDER_LAYER].text);
    memcpy(collider->fields, remembered, sizeof collider->fields);
    collider->reported = false;
}

static void drop(Simulation *simulation, ColliderRecord *collider)
{
    remove_shape(simulation, collider);
    string_release(collider->fields[COLLIDER_LAYER].text);
    records_remove(&simulation->colliders, entity_slot(collider->entity));
}

static void update(Physics *physics, ColliderRecord *collider, uint32_t slot)
{
    Mount mount = mount_of(&physics->pools, slot);
    BodyKey body = bodies_key(physics->simulation, mount.slot);
    if (body.serial != collider->body.serial) {
        remove_shape(physics->simulation, collider);
        collider->body = body;
    }
    Value now[REMEMBERED_FIELDS] = {0};
    field_layout_read(COLLIDER_LAYOUT, physics->pools.collider, slot, now);
    bool is_polygon = now[COLLIDER_SHAPE].integer == COLLIDER_SHAPE_POLYGON;
    now[COLLIDER_POINTS].integer = is_polygon ? hash_points(now[COLLIDER_POINTS]) : 0;
    now[COLLIDER_COLLIDES_WITH].integer = hash_names(now[COLLIDER_COLLIDES_WITH]);
    now[MOUNT_X].real = mount.x;
    now[MOUNT_Y].real = mount.y;
    if (collider->handle && fields_equal(now, collider->fields, REMEMBERED_FIELDS)) {
        collider->reported = false;
    } else if (body.serial != 0) {
        apply(physics, collider, mount, now);
    }
}

void colliders_sync_one(Physics *physics, uint32_t slot)
{
    Records *colliders = &physics->simulation->colliders;
    ColliderRecord *collider = records_find(colliders, slot);
    bool needed = enabled_has(physics->pools.store, physics->pools.collider, slot);
    if (collider && (!needed || collider->entity != store_entity(physics->pools.store, slot))) {
        drop(physics->simulation, collider);
        collider = NULL;
    }
    if (needed && !collider) {
        collider = simulation_add_record(physics, colliders, slot, sizeof *collider);
    }
    if (collider) {
        update(physics, collider, slot);
    }
}

/* Each list is an allocation of its own, which the last step has pushed out of the cache. */
static ALWAYS_INLINE void prefetch_layer_lists(const Pool *pool, uint32_t word_index)
{
    const Value *lists = pool->columns[COLLIDER_COLLIDES_WITH].cells;
    for (uint64_t word = bitset_word(&pool->present, word_index); word != 0; word &= word - 1) {
        uint32_t slot = word_index * 64 + ctz64(word);
        PREFETCH(lists[pool_row(pool, slot)].container);
    }
}

static void sync_all(Physics *physics)
{
    const Bitset *known = &physics->simulation->colliders.slots;
    const Bitset *present = &physics->pools.collider->present;
    for (uint32_t i = 0; i < known->word_count || i < present->word_count; i++) {
        prefetch_layer_lists(physics->pools.collider, i);
        for (uint64_t word = bitset_word(known, i) | bitset_word(present, i); word != 0;
             word &= word - 1) {
            uint32_t slot = i * 64 + ctz64(word);
            records_prefetch_after(&physics->simulation->colliders, slot, sizeof(ColliderRecord));
            colliders_sync_one(physics, slot);
        }
    }
}

void colliders_sync(Physics *physics)
{
    if (physics->stale.everything) {
        sync_all(physics);
        return;
    }
    SLOT_SET_EACH (slot, &physics->stale.colliders) {
        colliders_sync_one(physics, slot);
    }
}

const ColliderRecord *colliders_find(const Physics *physics, Entity entity)
{
    uint32_t slot = entity_slot(entity);
    const ColliderRecord *collider = records_find(&physics->simulation->colliders, slot);
    bool is_current = collider && collider->entity == entity &&
                      store_alive(physics->pools.store, entity) &&
                      enabled_has(physics->pools.store, physics->pools.collider, slot);
    if (!is_current || !collider->handle || !bodies_alive(physics->simulation, collider->body)) {
        return NULL;
    }
    return collider;
}
