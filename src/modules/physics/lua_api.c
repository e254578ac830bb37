/* The functions of the Lua table `physics`. */
#include "modules/physics/lua_api.h"

#include "base/bytes.h"
#include "modules/physics/colliders.h"
#include "modules/physics/contacts.h"
#include "modules/physics/forces.h"
#include "modules/physics/geometry.h"
#include "modules/physics/terrain.h"

#include <math.h>
#include <stdlib.h>

/* The options of raycast, which overlap's start with. */
enum {
    OPTION_LAYER,
    OPTION_IGNORE,
    OPTION_SENSORS,
    OPTION_RADIUS,
    OPTION_WIDTH,
    OPTION_HEIGHT,
    OPTION_COUNT,
};

typedef struct Search {
    Physics *physics;
    const Variant *options;
    RayHit nearest;
} Search;

/* A draw system sees the world as the last tick left it. If it synced, drawing would change the
 * order in which the engine learns of things, and so the run. */
static Physics *current(ModuleCall *call, Entity subject, bool pushes)
{
    Physics *physics = call->instance;
    physics->found.count = 0;
    if (call->drawing) {
        physics->out_of_memory = false;
        return physics;
    }
    simulation_sync_for_call(physics,
                             pushes ? mount_of(&physics->pools, entity_slot(subject)).slot : 0);
    if (physics->solids) {
        terrain_sync(physics);
    }
    if (subject != 0 && physics->simulation->scale > 0) {
        simulation_sync_subject(physics, entity_slot(subject));
    }
    return physics;
}

static int compare_others(const void *left, const void *right)
{
    const Contact *a = left;
    const Contact *b = right;
    if (a->other != b->other) {
        return a->other > b->other ? 1 : -1;
    }
    if (a->normal.y != b->normal.y) {
        return a->normal.y < b->normal.y ? 1 : -1;
    }
    return (a->normal.x > b->normal.x) - (a->normal.x < b->normal.x);
}

/* A map's layer is listed once for each way that it is touched, however many shapes that takes. */
static bool repeats(const Contact *contacts, uint32_t index)
{
    const Contact *contact = &contacts[index];
    while (index-- > 0 && contacts[index].other == contact->other) {
        Vector normal = contacts[index].normal;
        if (hypotf(contact->normal.x - normal.x, contact->normal.y - normal.y) < 0.03F) {
            return true;
        }
    }
    return false;
}

static Variant contact_record(ModuleCall *call, const Contact *contact)
{
    static const char *const keys[] = {"other", "normal_x", "normal_y", "speed", "sensor"};
    const Simulation *simulation = ((const Physics *)call->instance)->simulation;
    const ContactRecord *record = contacts_find(simulation, contact->tag, contact->other);
    const Variant items[] = {
        variant_entity(contact->other), variant_number(fields_plain_real(contact->normal.x)),
        variant_number(fields_plain_real(contact->normal.y)),
        variant_number((record ? record->contact.speed : contact->speed) * simulation->scale),
        variant_bool(contact->sensor)};
    return call_table(call, items, COUNT_OF(items), keys);
}

static Variant other_entity(ModuleCall *call, const Contact *contact)
{
    (void)call;
    return variant_entity(contact->other);
}

static bool return_found(ModuleCall *call, Variant (*item_of)(ModuleCall *, const Contact *))
{
    Physics *physics = call->instance;
    if (physics->out_of_memory) {
        return call_fail_out_of_memory(call);
    }
    if (physics->found.count > 1) {
        qsort(physics->found.items, physics->found.count, sizeof(Contact), compare_others);
    }
    Variant *items = ARENA_NEW(call->arena, Variant, physics->found.count + 1);
    uint32_t count = 0;
    for (uint32_t i = 0; i < physics->found.count; i++) {
        const Contact *found = &physics->found.items[i];
        bool is_there = colliders_find(physics, found->other) || terrain_has(physics, found->other);
        if (is_there && !repeats(physics->found.items, i)) {
            items[count++] = item_of(call, found);
        }
    }
    return call_return(call, (Variant){.kind = VARIANT_TABLE, .count = count, .items = items});
}

static bool call_contacts(ModuleCall *call)
{
    Entity entity = call->arguments[0].entity;
    Physics *physics = current(call, entity, false);
    const ColliderRecord *collider = colliders_find(physics, entity);
    if (collider && !call->drawing) {
        terrain_surround(physics, bodies_at(physics->simulation, collider->body)->handle);
    }
    if (collider) {
        engine_shape_contacts(physics->simulation->engine, collider->handle, contacts_collect,
                              physics);
    }
    return return_found(call, contact_record);
}

static Search search_with(ModuleCall *call, const char *function, const Variant *options)
{
    static const Variant none[OPTION_COUNT] = {0};
    Search search = {.physics = current(call, 0, false),
                     .options = options->kind == VARIANT_TABLE ? options->items : none};
    const Variant *layer = &search.options[OPTION_LAYER];
    if (layer->kind != VARIANT_NIL) {
        layer_names_check_live(&search.physics->layer_names, search.physics->context->diagnostics,
                               function, layer->string, LAYER_SOUGHT);
    }
    return search;
}

static bool is_sought(const Search *search, Entity entity)
{
    const ColliderRecord *collider = colliders_find(search->physics, entity);
    const Variant *layer = &search->options[OPTION_LAYER];
    const Variant *ignored = &search->options[OPTION_IGNORE];
    if (!collider && !terrain_has(search->physics, entity)) {
        return false;
    }
    const Value *fields =
        collider ? collider->fields : search->physics->pools.collider->schema->defaults;
    if (fields[COLLIDER_SENSOR].integer && !search->options[OPTION_SENSORS].boolean) {
        return false;
    }
    const String *own = fields[COLLIDER_LAYER].text;
    if (layer->kind != VARIANT_NIL &&
        bytes_compare(layer->string, layer->count, string_bytes(own), string_length(own)) != 0) {
        return false;
    }
    return ignored->kind == VARIANT_NIL ||
           !hierarchy_contains(&search->physics->pools.store->hierarchy,
                               entity_slot(ignored->entity), entity_slot(entity));
}

static bool numbers_are_within(ModuleCall *call, const char *function, const Variant *numbers,
                               uint32_t count, double metres)
{
    double most = metres * ((const Physics *)call->instance)->simulation->scale;
    for (uint32_t i = 0; i < count; i++) {
        if (numbers[i].kind != VARIANT_NIL && !(fabs(numbers[i].number) < most)) {
            return call_fail(call, "%s was given %g, but needs numbers between %g and %g", function,
                             numbers[i].number, -most, most);
        }
    }
    return true;
}

static void keep_nearest(void *context, const RayHit *hit)
{
    Search *search = context;
    const RayHit *best = &search->nearest;
    bool is_nearer = best->tag == 0 || hit->fraction < best->fraction ||
                     (hit->fraction == best->fraction && hit->tag < best->tag);
    if (is_nearer && is_sought(search, hit->tag)) {
        search->nearest = *hit;
    }
}

static bool wants_terrain(void *search, Entity entity)
{
    return is_sought(search, entity);
}

static bool call_raycast(ModuleCall *call)
{
    static const char *const keys[] = {"entity", "x", "y", "normal_x", "normal_y", "distance"};
    const Variant *ends = call->arguments;
    Search search = search_with(call, "physics.raycast", &ends[4]);
    const Simulation *simulation = search.physics->simulation;
    if (!numbers_are_within(call, "physics.raycast", ends, 4, FARTHEST)) {
        return false;
    }
    if (search.physics->out_of_memory) {
        return call_fail_out_of_memory(call);
    }
    engine_raycast(
        simulation->engine, simulation_metres(simulation, ends[0].number, ends[1].number),
        simulation_metres(simulation, ends[2].number, ends[3].number), keep_nearest, &search);
    RayHit on_map =
        terrain_raycast(search.physics, (double[]){ends[0].number, ends[1].number},
                        (double[]){ends[2].number, ends[3].number}, wants_terrain, &search);
    if (on_map.tag != 0) {
        keep_nearest(&search, &on_map);
    }
    const RayHit *hit = &search.nearest;
    if (hit->tag == 0) {
        return call_return(call, (Variant){0});
    }
    double x = (ends[2].number - ends[0].number) * hit->fraction;
    double y = (ends[3].number - ends[1].number) * hit->fraction;
    const Variant items[] = {variant_entity(hit->tag),
                             variant_number(ends[0].number + x),
                             variant_number(ends[1].number + y),
                             variant_number(fields_plain_real(hit->normal.x)),
                             variant_number(fields_plain_real(hit->normal.y)),
                             variant_number(hypot(x, y))};
    return call_return(call, call_table(call, items, COUNT_OF(items), keys));
}

static void keep_sought(void *context, uint64_t tag)
{
    Search *search = context;
    if (is_sought(search, tag)) {
        contacts_collect(search->physics, &(Contact){.other = tag});
    }
}

static bool call_overlap(ModuleCall *call)
{
    const Variant *at = call->arguments;
    Search search = search_with(call, "physics.overlap", &at[2]);
    const Variant *radius = &search.options[OPTION_RADIUS];
    const Variant *width = &search.options[OPTION_WIDTH];
    const Variant *height = &search.options[OPTION_HEIGHT];
    double scale = search.physics->simulation->scale;
    bool is_box = width->kind != VARIANT_NIL;
    if (width->kind != height->kind || (is_box && radius->kind != VARIANT_NIL)) {
        return call_fail(call, "physics.overlap takes a radius, or both a width and a height");
    }
    if (radius->number < 0 || width->number < 0 || height->number < 0) {
        return call_fail(call, "physics.overlap can't take a negative size");
    }
    if (!numbers_are_within(call, "physics.overlap", at, 2, FARTHEST) ||
        !numbers_are_within(call, "physics.overlap", radius, 3, FARTHEST)) {
        return false;
    }
    const Value collider[COLLIDER_FIELDS] = {
        [COLLIDER_SHAPE] = {.integer = is_box ? COLLIDER_SHAPE_BOX : COLLIDER_SHAPE_CIRCLE},
        [COLLIDER_WIDTH] = {.real = width->number},
        [COLLIDER_HEIGHT] = {.real = height->number},
        [COLLIDER_RADIUS] = {.real = radius->number}};
    Outline outline = geometry_outline(collider, scale);
    geometry_move(&outline, at[0].number, at[1].number, 0);
    ShapeGeometry geometry = geometry_in_metres(&outline, scale);
    engine_overlap(search.physics->simulation->engine, &geometry, keep_sought, &search);
    terrain_overlap(search.physics, &geometry, keep_sought, &search);
    return return_found(call, other_entity);
}

static bool push(ModuleCall *call, const char *function,
                 void (*apply)(Physics *, const BodyRecord *, Vector, const Vector *))
{
    const Variant *given = call->arguments;
    Physics *physics = current(call, given[0].entity, true);
    const Simulation *simulation = physics->simulation;
    uint32_t slot = mount_of(&physics->pools, entity_slot(given[0].entity)).slot;
    if (!pool_has(physics->pools.body, slot)) {
        return call_fail(call, "%s needs an entity with a Body", function);
    }
    if (given[3].kind != given[4].kind) {
        return call_fail(call, "%s takes both at_x and at_y, or neither", function);
    }
    if (!numbers_are_within(call, function, &given[1], 2, STRONGEST_PUSH) ||
        !numbers_are_within(call, function, &given[3], 2, FARTHEST)) {
        return false;
    }
    BodyRecord *body = records_find(&simulation->bodies, slot);
    if (body && body->handle && body->fields[BODY_TYPE].integer == BODY_TYPE_DYNAMIC) {
        Vector at = simulation_metres(simulation, given[3].number, given[4].number);
        apply(physics, body, simulation_metres(simulation, given[1].number, given[2].number),
              given[3].kind == VARIANT_NIL ? NULL : &at);
        bodies_write_velocity(physics, body);
    }
    if (physics->out_of_memory) {
        return call_fail_out_of_memory(call);
    }
    return true;
}

static void give_impulse(Physics *physics, const BodyRecord *body, Vector impulse, const Vector *at)
{
    (void)physics;
    engine_body_impulse(body->handle, impulse, at);
}

static bool call_impulse(ModuleCall *call)
{
    return push(call, "physics.impulse", give_impulse);
}

static bool call_force(ModuleCall *call)
{
    return push(call, "physics.force", forces_add);
}

#define REQUIRED(name, kind)                                                                       \
    {                                                                                              \
        name, kind, false, NULL                                                                    \
    }
#define OPTIONAL(name, kind)                                                                       \
    {                                                                                              \
        name, kind, true, NULL                                                                     \
    }
#define FILTERS                                                                                    \
    OPTIONAL("layer", VARIANT_STRING), OPTIONAL("ignore", VARIANT_ENTITY),                         \
        OPTIONAL("sensors", VARIANT_BOOL)
#define PUSH_PARAMETERS                                                                            \
    REQUIRED("e", VARIANT_ENTITY), REQUIRED("x", VARIANT_NUMBER), REQUIRED("y", VARIANT_NUMBER),   \
        OPTIONAL("at_x", VARIANT_NUMBER), OPTIONAL("at_y", VARIANT_NUMBER)

static const Parameter RAY_OPTIONS[] = {FILTERS, {0}};
static const Parameter OVERLAP_OPTIONS[] = {FILTERS,
                                            OPTIONAL("radius", VARIANT_NUMBER),
                                            OPTIONAL("width", VARIANT_NUMBER),
                                            OPTIONAL("height", VARIANT_NUMBER),
                                            {0}};

const ModuleFunction PHYSICS_FUNCTIONS[] = {
    {.name = "physics.contacts",
     .effect = EFFECT_READS,
     .parameters = {REQUIRED("e", VARIANT_ENTITY)},
     .returns = "{other: Entity, normal_x: number, normal_y: number, speed: number, "
                "sensor: boolean}[]",
     .doc = "What the entity's collider touches now.",
     .call = call_contacts},
    {.name = "physics.raycast",
     .effect = EFFECT_READS,
     .parameters = {REQUIRED("from_x", VARIANT_NUMBER),
                    REQUIRED("from_y", VARIANT_NUMBER),
                    REQUIRED("to_x", VARIANT_NUMBER),
                    REQUIRED("to_y", VARIANT_NUMBER),
                    {"options", VARIANT_TABLE, true, RAY_OPTIONS}},
     .returns = "{entity: Entity, x: number, y: number, normal_x: number, normal_y: number, "
                "distance: number}?",
     .doc = "The first collider that the line from one point to another enters, or nil.",
     .call = call_raycast},
    {.name = "physics.overlap",
     .effect = EFFECT_READS,
     .parameters = {REQUIRED("x", VARIANT_NUMBER),
                    REQUIRED("y", VARIANT_NUMBER),
                    {"options", VARIANT_TABLE, true, OVERLAP_OPTIONS}},
     .returns = "Entity[]",
     .doc = "The entities whose colliders cover a point, or meet a circle or a box about it.",
     .call = call_overlap},
    {.name = "physics.impulse",
     .effect = EFFECT_WRITES,
     .parameters = {PUSH_PARAMETERS},
     .doc = "Changes a dynamic body's Velocity at once, by the impulse over its mass.",
     .call = call_impulse},
    {.name = "physics.force",
     .effect = EFFECT_WRITES,
     .parameters = {PUSH_PARAMETERS},
     .doc = "Pushes a dynamic body throughout the next step.",
     .call = call_force},
    {0},
};
