#include "runtime/keep/targets.h"

#include "instance/clone.h"
#include "os/path.h"
#include "scene/body_layers.h"
#include "scene/extension.h"
#include "scene/override.h"

/* The body to write in, among those that make up one prefab, entity or child. */
typedef struct Choice {
    const Body *body; /* Or NULL. */
    bool has_say;     /* It hides whatever comes before it. */
} Choice;

static bool writes(const ComponentWrite *write, const LiveField *field)
{
    for (uint32_t i = 0; write->schema == field->ref.schema && i < write->field_count; i++) {
        if (write->fields[i].field - field->ref.field <= field->is_point) {
            return true;
        }
    }
    return false;
}

static bool has_say(const Body *body, const LiveField *field)
{
    for (uint32_t i = 0; i < body->component_count; i++) {
        if (writes(&body->components[i], field)) {
            return true;
        }
    }
    for (uint32_t i = 0; i < body->without.count; i++) {
        if (node_is(&body->without.items[i], field->ref.schema->name)) {
            return true;
        }
    }
    return false;
}

/* The latest that has a say, or else the declaration. A grid's cell has no body of its own, and a
 * map's object none that can be added to. */
static Choice choose(const Layer *layer, bool pins, const LiveField *field)
{
    Choice choice = {0};
    for (; layer && !choice.has_say; layer = layer->earlier) {
        const Body *body = layer->body;
        if (body->pins != pins || layer->cell || body->place.source->built_in) {
            continue;
        }
        choice.has_say = field && has_say(body, field);
        const Source *source = body->place.source;
        if (choice.has_say || !(override_is_source(source) || source->is_data)) {
            choice.body = body;
        }
    }
    return choice;
}

static uint32_t find_for_resource(const Instance *instance, const LiveField *field,
                                  KeepTarget *targets)
{
    const Definition *definition = instance->definition;
    const Schema *schema = field->ref.schema;
    const Dependency *main_file = files_find(&definition->files, definition->path, DEPENDENCY_TEXT);
    SourceLoc patch = {main_file && main_file->file ? &main_file->file->source : NULL, 0, 0};
    bool is_patched = false;
    for (const Layer *layer = definition->scene->layers; layer && !is_patched;
         layer = layer->earlier) {
        const Body *body = layer->body;
        if (body->components[0].schema != schema || body->place.source->built_in) {
            continue;
        }
        is_patched = has_say(body, field);
        if (is_patched || !override_is_source(body->place.source)) {
            patch = body->place;
        }
    }
    uint32_t count = 0;
    SourceLoc declared = field_ref_declaration(field->ref)->place;
    if (!is_patched && !declared.source->built_in) {
        targets[count++] = (KeepTarget){.kind = KEEP_IN_DEFAULT, .place = declared};
    }
    if (patch.source) {
        targets[count++] = (KeepTarget){.kind = KEEP_IN_PATCH, .place = patch};
    }
    return count;
}

static bool find_own_body(const Instance *instance, const LiveField *field, KeepTarget *out)
{
    uint32_t slot = live_field_slot(field);
    const Origin *origin = instance_origin(instance, slot);
    if (clone_contains(instance, slot)) {
        return false;
    }
    for (uint32_t up = 0; origin->blueprint && !body_layers_find_cell(origin->blueprint->layers);
         up++) {
        const Body *body = choose(origin->blueprint->layers, true, up == 0 ? field : NULL).body;
        if (body) {
            *out = (KeepTarget){.kind = KEEP_IN_ENTITY, .place = body->place, .generations = up};
            return true;
        }
        if (origin->parent <= ORIGIN_SCENE) {
            break;
        }
        origin = &instance->origins.items[origin->parent];
    }
    return false;
}

/* The entity's own prefab, and the one that gives the value if that is another. */
static uint32_t find_prefabs(const Blueprint *blueprint, const LiveField *field,
                             KeepTarget *targets)
{
    uint32_t count = 0;
    Choice choice = {0};
    for (const Ancestors *at = blueprint->ancestors; at && !choice.has_say; at = at->earlier) {
        const char *name = at->prefab->name;
        choice = choose(at->prefab->layers, false, field);
        bool is_its_own = blueprint->prefab && strcmp(name, blueprint->prefab) == 0;
        if (choice.body && (is_its_own || choice.has_say)) {
            targets[count++] =
                (KeepTarget){.kind = KEEP_IN_PREFAB, .name = name, .place = choice.body->place};
        }
    }
    return count;
}

static bool is_placed_by_grid(const Layer *layer, const LiveField *field)
{
    for (; layer; layer = layer->earlier) {
        if (layer->cell && layer->body->placed_by == field->ref.schema &&
            field->ref.field < COUNT_OF(layer->cell->place)) {
            return true;
        }
    }
    return false;
}

uint32_t keep_targets_find(const Instance *instance, const LiveField *field,
                           KeepTarget targets[MOST_KEEP_TARGETS])
{
    if (field->entity == 0) {
        return find_for_resource(instance, field, targets);
    }
    uint32_t slot = live_field_slot(field);
    const Blueprint *blueprint = instance_origin(instance, slot)->blueprint;
    if (!blueprint || is_placed_by_grid(blueprint->layers, field)) {
        return 0;
    }
    const Body *counting = body_layers_find_count(blueprint->layers);
    if (counting && counting->copies && counting->count > 0 && writes(counting->copies, field)) {
        targets[0] = (KeepTarget){
            .kind = KEEP_IN_POINT, .name = counting->copies->name->text, .place = counting->place};
        return !clone_contains(instance, slot);
    }
    uint32_t count = find_own_body(instance, field, targets);
    Choice child = choose(blueprint->layers, false, field);
    if (child.body) {
        targets[count++] = (KeepTarget){.kind = KEEP_IN_CHILD, .place = child.body->place};
    }
    return child.has_say ? count : count + find_prefabs(blueprint, field, targets + count);
}

/* Returns whether copies share it. */
static bool write_origin(const Instance *instance, const Origin *origin, Buffer *out)
{
    bool is_shared = origin->numbered;
    if (origin->parent > ORIGIN_SCENE) {
        is_shared |= write_origin(instance, &instance->origins.items[origin->parent], out);
        buffer_add(out, "/");
    }
    buffer_add(out, origin->name);
    return is_shared;
}

void keep_target_describe(const Instance *instance, const LiveField *field,
                          const KeepTarget *target, Buffer *out)
{
    uint32_t slot = live_field_slot(field);
    switch (target->kind) {
    case KEEP_IN_ENTITY:
        buffer_add(out, "in ");
        if (write_origin(instance, instance_origin(instance, slot), out)) {
            buffer_add(out, ", for all copies");
        }
        break;
    case KEEP_IN_CHILD:
        buffer_format(out, "in the prefab's child %s", instance_origin(instance, slot)->name);
        break;
    case KEEP_IN_PREFAB:
        buffer_format(out, "in prefab %s", target->name);
        break;
    case KEEP_IN_POINT:
        buffer_format(out, "as point %u of '%s'", instance->spawn_records[slot].copy, target->name);
        break;
    case KEEP_IN_DEFAULT:
        buffer_add(out, "as the default");
        break;
    case KEEP_IN_PATCH:
        buffer_add(out, "in 'patch'");
        break;
    }
}

void keep_write_place(SourceLoc place, Buffer *out)
{
    const char *path = place.source->path;
    buffer_add(out, path + path_folder_length(path));
    if (place.line > 0 && !override_is_source(place.source)) {
        buffer_format(out, ":%u", place.line);
    }
}
