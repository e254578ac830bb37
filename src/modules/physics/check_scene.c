/* Checks a blueprint's physics: its values, its colliders' sizes and places, and its joints. */
#include "modules/physics/check_scene.h"

#include "modules/physics/check_values.h"
#include "modules/physics/layer_names.h"
#include "scene/provenance.h"

#include <string.h>

/* An entity of the scene, within its ancestors. */
typedef struct Scope {
    const Blueprint *blueprint;
    const struct Scope *outer;
    bool on_body; /* It or an ancestor has a Body. */
} Scope;

static const ComponentInit *part_named(const Reader *reader, const Blueprint *blueprint,
                                       SchemaKind kind, const char *name)
{
    const Schema *schema = catalog_find(&reader->definition->catalog, kind, name, strlen(name));
    return blueprint_find_component(blueprint, schema);
}

static const ComponentInit *component(const Reader *reader, const Blueprint *blueprint,
                                      const char *name)
{
    return part_named(reader, blueprint, SCHEMA_COMPONENT, name);
}

static void check_part(Reader *reader, const Blueprint *blueprint, const ComponentInit *part,
                       Check check, double scale)
{
    Fault fault;
    for (uint32_t copy = 1; part && (copy == 1 || copy <= part->copies); copy++) {
        if (!check(component_init_values(part, copy), scale, &fault)) {
            reader_error(reader, provenance_place_of(blueprint, part->schema, fault.field),
                         "%s.%s %s", part->schema->name,
                         part->schema->record.fields[fault.field].name, fault.text);
            return;
        }
    }
}

static bool take_source(void *out, const FieldSource *source)
{
    *(FieldSource *)out = *source;
    return false;
}

/* Its place has no source if no body writes the field. */
static FieldSource last_source(const Blueprint *blueprint, const ComponentInit *part,
                               uint32_t field)
{
    FieldSource source = {.depth = UINT32_MAX};
    provenance_each_source(blueprint, 1, part->schema, field, take_source, &source);
    return source;
}

/* A size that was written before the shape was chosen is only a leftover. */
static void check_sizes(Reader *reader, const Blueprint *blueprint, const ComponentInit *collider)
{
    static const char *const shapes[] = {[COLLIDER_SHAPE_BOX] = "box",
                                         [COLLIDER_SHAPE_CIRCLE] = "circle",
                                         [COLLIDER_SHAPE_POLYGON] = "polygon"};
    static const struct {
        uint32_t field;
        int64_t shape;
    } sizes[] = {{COLLIDER_WIDTH, COLLIDER_SHAPE_BOX},
                 {COLLIDER_HEIGHT, COLLIDER_SHAPE_BOX},
                 {COLLIDER_BEVEL, COLLIDER_SHAPE_BOX},
                 {COLLIDER_RADIUS, COLLIDER_SHAPE_CIRCLE},
                 {COLLIDER_POINTS, COLLIDER_SHAPE_POLYGON}};
    int64_t shape = collider->values[COLLIDER_SHAPE].integer;
    uint32_t chosen_at = last_source(blueprint, collider, COLLIDER_SHAPE).depth;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        if (sizes[i].shape == shape) {
            continue;
        }
        FieldSource size = last_source(blueprint, collider, sizes[i].field);
        if (size.place.source && size.depth <= chosen_at) {
            diag_warning(reader->diagnostics, size.place,
                         "Collider.%s does nothing to a %s; write 'shape: %s', or leave it out",
                         collider->schema->record.fields[sizes[i].field].name, shapes[shape],
                         shapes[sizes[i].shape]);
        }
    }
}

/* Whether the member's colliders and joints go on an ancestor's Body, if there is one. */
static bool is_carried(const Reader *reader, const ChildInit *member)
{
    return member->count > 0 && !member->blueprint->invalid &&
           !component(reader, member->blueprint, "Body");
}

static bool brings_collider(const Reader *reader, const Blueprint *blueprint)
{
    if (component(reader, blueprint, "Collider")) {
        return true;
    }
    for (uint32_t i = 0; i < blueprint->child_count; i++) {
        const ChildInit *member = &blueprint->children[i];
        if (is_carried(reader, member) && brings_collider(reader, member->blueprint)) {
            return true;
        }
    }
    return false;
}

/* A Position of 0, 0 that `at` didn't give is one that nobody wrote. */
static bool is_placed_apart(const ComponentInit *position, const Value *centre)
{
    for (uint32_t copy = 1; position && (copy == 1 || copy <= position->copies); copy++) {
        double x = component_init_values(position, copy)[POSITION_X].real;
        double y = component_init_values(position, copy)[POSITION_Y].real;
        if ((position->copies > 0 || x != 0 || y != 0) &&
            (x != centre[POSITION_X].real || y != centre[POSITION_Y].real)) {
            return true;
        }
    }
    return false;
}

/* Only an Offset places a collider on an ancestor's Body. This stops at the first that relies on
 * its Position, since a grid has many. */
static bool check_mounts(Reader *reader, const Blueprint *blueprint, const Value *centre)
{
    for (uint32_t i = 0; i < blueprint->child_count; i++) {
        const Blueprint *child = blueprint->children[i].blueprint;
        if (!is_carried(reader, &blueprint->children[i])) {
            continue;
        }
        const ComponentInit *position = component(reader, child, "Position");
        if (is_placed_apart(position, centre) && !component(reader, child, "Offset") &&
            brings_collider(reader, child)) {
            uint32_t field = position->values[POSITION_X].real != 0 ? POSITION_X : POSITION_Y;
            reader_error(reader, provenance_place_of(child, position->schema, field),
                         "a Collider placed here would sit at the centre of its ancestor's Body; "
                         "remove that Body, give this a Body too, or place it with an Offset");
            return false;
        }
        if (!check_mounts(reader, child, centre)) {
            return false;
        }
    }
    return true;
}

/* A Collider with no Body is given a static one. */
static bool leads_to_no_body(const Reader *reader, const Scope *scope, const char *path)
{
    while (scope && !blueprint_follow(scope->blueprint, path)) {
        scope = scope->outer;
    }
    if (!scope || scope->on_body) {
        return false;
    }
    const Blueprint *at = scope->blueprint;
    for (PathStep step = {.rest = path}; step.rest;) {
        step = blueprint_first_step(step.rest);
        at = blueprint_find_step(at, step.name, step.length)->blueprint;
        if (at->invalid || component(reader, at, "Body")) {
            return false;
        }
    }
    return !component(reader, at, "Collider");
}

static void check_joints(Reader *reader, const Scope *scope)
{
    const ComponentInit *joint = component(reader, scope->blueprint, "Joint");
    const Link *other = joint ? joint->values[JOINT_OTHER].link : NULL;
    if (other && leads_to_no_body(reader, scope, other->path)) {
        reader_error(reader, other->place, "Joint.other " NO_BODY_TO_HOLD);
    }
    for (uint32_t i = 0; i < scope->blueprint->child_count; i++) {
        const ChildInit *member = &scope->blueprint->children[i];
        if (member->count > 0 && member->blueprint->has_links && !member->blueprint->invalid) {
            bool on_body = scope->on_body || component(reader, member->blueprint, "Body");
            check_joints(reader, &(Scope){member->blueprint, scope, on_body});
        }
    }
}

static void check_values(Reader *reader, const Blueprint *blueprint, double scale)
{
    const ComponentInit *body = component(reader, blueprint, "Body");
    const ComponentInit *collider = component(reader, blueprint, "Collider");
    const struct {
        const ComponentInit *part;
        Check check;
    } checks[] = {
        {body, check_body},
        {collider, check_collider},
        {component(reader, blueprint, "Joint"), check_joint},
        {body || collider ? component(reader, blueprint, "Position") : NULL, check_pose},
        {body ? component(reader, blueprint, "Velocity") : NULL, check_pose},
        {collider ? component(reader, blueprint, "Offset") : NULL, check_offset},
    };
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        check_part(reader, blueprint, checks[i].part, checks[i].check, scale);
    }
}

void check_scene_blueprint(Reader *reader, const Blueprint *blueprint)
{
    const Blueprint *scene = reader->definition->scene;
    const ComponentInit *settings = part_named(reader, scene, SCHEMA_RESOURCE, "Physics");
    Fault fault;
    if (blueprint == scene) {
        check_part(reader, scene, settings, check_settings, 0);
    }
    if (blueprint == scene && scene->size <= MAX_ENTITIES) {
        check_joints(reader, &(Scope){.blueprint = scene});
        layer_names_check_files(reader->definition, reader->diagnostics);
    }
    if (blueprint == scene || !settings || !check_settings(settings->values, 0, &fault)) {
        return;
    }
    check_values(reader, blueprint, settings->values[PHYSICS_PIXELS_PER_METER].real);
    const ComponentInit *collider = component(reader, blueprint, "Collider");
    const ComponentInit *position = component(reader, blueprint, "Position");
    if (collider) {
        check_sizes(reader, blueprint, collider);
    }
    if (position && component(reader, blueprint, "Body")) {
        check_mounts(reader, blueprint, position->values);
    }
}
