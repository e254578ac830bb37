/* A prefab's or an entity's resolved fields, each with the line that it came from and what it
 * overrode. */
#include "runtime/tools/explain_body.h"

#include "os/path.h"
#include "scene/provenance.h"
#include "scene/read/body.h"

#include <string.h>

enum {
    VALUE_COLUMN = 34
};

typedef struct Explainer {
    Buffer *out;
    const Type *type;
    size_t line_start;
    uint32_t sources;
} Explainer;

static void align(const Explainer *explainer)
{
    size_t width = explainer->out->length - explainer->line_start;
    buffer_format(explainer->out, "%*s", width + 2 < VALUE_COLUMN ? (int)(VALUE_COLUMN - width) : 2,
                  "");
}

static void add_origin(Buffer *out, SourceLoc place, const char *owner)
{
    if (place.source->text && strcmp(place.source->path, "--set") == 0) {
        buffer_format(out, "--set %s\n", place.source->text);
    } else if (owner) {
        buffer_format(out, "%s:%u (%s)\n", place.source->path, place.line, owner);
    } else {
        buffer_format(out, "%s:%u\n", place.source->path, place.line);
    }
}

static void add_overridden(Explainer *explainer, Value value)
{
    explainer->line_start = explainer->out->length;
    buffer_add(explainer->out, "      overrides ");
    literal_describe(explainer->out, explainer->type, value);
}

static bool add_source(void *context, const FieldSource *source)
{
    Explainer *explainer = context;
    if (explainer->sources++ > 0) {
        add_overridden(explainer, source->value);
    }
    align(explainer);
    add_origin(explainer->out, source->place, source->prefab ? source->prefab->name : NULL);
    return true;
}

static void explain_component(const Blueprint *blueprint, uint32_t copy, const ComponentInit *init,
                              Buffer *out)
{
    const Schema *schema = init->schema;
    Explainer heading = {out, NULL, out->length, 0};
    buffer_format(out, "  %s", schema->name);
    if (schema->record.count == 0) {
        align(&heading);
        add_origin(out, provenance_place_of(blueprint, schema, NOT_FOUND), NULL);
        return;
    }
    buffer_add(out, "\n");
    for (uint32_t i = 0; i < schema->record.count; i++) {
        const Field *field = &schema->record.fields[i];
        Explainer explainer = {out, field->type, out->length, 0};
        buffer_format(out, "    %s: ", field->name);
        literal_describe(out, field->type, component_init_values(init, copy)[i]);
        provenance_each_source(blueprint, copy, schema, i, add_source, &explainer);
        if (explainer.sources > 0) {
            add_overridden(&explainer, field->initial);
        }
        align(&explainer);
        add_origin(out, field->place, "default");
        if (field->on_target_destroyed != LINK_CLEAR) {
            buffer_format(out, "      on_target_destroyed: %s\n",
                          LINK_RULE_NAMES[field->on_target_destroyed]);
        }
    }
}

static bool explain_enabled_by(const Layer *layers, const char *owner, Buffer *out)
{
    while (layers && !layers->body->has_enabled) {
        layers = layers->earlier;
    }
    if (layers) {
        Explainer line = {out, NULL, out->length, 0};
        buffer_format(out, "  enabled: %s", layers->body->enabled ? "true" : "false");
        align(&line);
        add_origin(out, layers->body->place, owner);
    }
    return layers != NULL;
}

/* Shows the last body that says `enabled`, if any does. */
static void explain_enabled(const Blueprint *blueprint, Buffer *out)
{
    bool found = explain_enabled_by(blueprint->layers, NULL, out);
    for (const Ancestors *at = blueprint->ancestors; at && !found; at = at->earlier) {
        found = explain_enabled_by(at->prefab->layers, at->prefab->name, out);
    }
}

static void explain_blueprint(const Blueprint *blueprint, uint32_t copy, const Prefab *self,
                              Buffer *out)
{
    const char *joint = "  from ";
    for (const Ancestors *at = blueprint->ancestors; at; at = at->earlier) {
        if (at->prefab != self) {
            buffer_format(out, "%s%s", joint, at->prefab->name);
            joint = ", ";
        }
    }
    buffer_add(out, joint[0] == ',' ? "\n" : "");
    explain_enabled(blueprint, out);
    for (uint32_t i = 0; i < blueprint->component_count; i++) {
        explain_component(blueprint, copy, &blueprint->components[i], out);
    }
    for (uint32_t i = 0; i < blueprint->child_count; i++) {
        const ChildInit *child = &blueprint->children[i];
        Explainer line = {out, NULL, out->length, 0};
        buffer_format(out, "  child %s", child->name);
        if (child->numbered) {
            buffer_format(out, ", count %u", child->count);
        }
        align(&line);
        add_origin(out, child->place, child->blueprint->prefab);
    }
}

static void explain_child(const ChildInit *child, const char *name, Buffer *out)
{
    Explainer line = {out, NULL, out->length, 0};
    buffer_format(out, "entity %s", name);
    align(&line);
    add_origin(out, child->place, NULL);
    explain_blueprint(child->blueprint, blueprint_first_step(name + path_folder_length(name)).copy,
                      NULL, out);
}

static void explain_prefab(const Prefab *prefab, Buffer *out)
{
    Explainer line = {out, NULL, out->length, 0};
    buffer_format(out, "%sprefab %s", prefab->abstract ? "abstract " : "", prefab->name);
    align(&line);
    add_origin(out, prefab->place, NULL);
    explain_blueprint(prefab->blueprint, 1, prefab, out);
}

static void offer_children(Suggestion *suggestion, const Blueprint *scope)
{
    for (uint32_t i = 0; scope && i < scope->child_count; i++) {
        suggestion_offer(suggestion, scope->children[i].name);
    }
}

static void report_unknown(tess_world *world, const char *name, const Blueprint *scope)
{
    const Definition *definition = world->current.definition;
    const char *last = name + path_folder_length(name);
    Suggestion suggestion = suggestion_for(last);
    /* The first offer wins a tie, and a capital means Ghost the prefab, not ghost the entity. */
    bool capital = last[0] >= 'A' && last[0] <= 'Z';
    if (!capital) {
        offer_children(&suggestion, scope);
    }
    for (uint32_t i = 0; last == name && i < definition->prefabs.count; i++) {
        suggestion_offer(&suggestion, definition->prefabs.items[i]->name);
    }
    for (uint32_t i = 0; last == name && i < definition->scene->component_count; i++) {
        suggestion_offer(&suggestion, definition->scene->components[i].schema->name);
    }
    offer_children(&suggestion, scope);
    const char *hint = catalog_find(&definition->catalog, SCHEMA_COMPONENT, name, strlen(name))
                           ? "; that is a component, so name the prefab or entity that has it"
                           : suggestion_hint(&suggestion);
    diag_error(&world->diagnostics, (SourceLoc){0}, "there is no prefab, entity or resource '%s'%s",
               name, hint);
}

/* The blueprint among whose children the path's last step is looked for, or NULL. */
static const Blueprint *scope_of(const Definition *definition, const char *path)
{
    const Blueprint *scope = definition->scene;
    for (PathStep step = blueprint_first_step(path); scope && step.rest;
         step = blueprint_first_step(step.rest)) {
        const Prefab *prefab = scope == definition->scene
                                   ? definition_find_prefab(definition, step.name, step.length)
                                   : NULL;
        const ChildInit *child = blueprint_find_child(scope, step.name, step.length);
        if (child) {
            scope = child->blueprint;
        } else {
            scope = prefab ? prefab->blueprint : NULL;
        }
    }
    return scope;
}

void explain_body(tess_world *world, const char *name, Buffer *out)
{
    const Definition *definition = world->current.definition;
    const Prefab *prefab = definition_find_prefab(definition, name, strlen(name));
    const Schema *resource =
        catalog_find(&definition->catalog, SCHEMA_RESOURCE, name, strlen(name));
    const Blueprint *scope = scope_of(definition, name);
    const ChildInit *child = blueprint_follow(scope, name + path_folder_length(name));
    if (prefab) {
        explain_prefab(prefab, out);
    }
    if (child) {
        explain_child(child, name, out);
    }
    if (resource) {
        buffer_add(out, "resource\n");
        explain_component(definition->scene, 1,
                          blueprint_find_component(definition->scene, resource), out);
    }
    if (!prefab && !child && !resource) {
        report_unknown(world, name, scope);
    }
}
