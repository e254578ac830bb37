/* A prefab's or an entity's resolved fields, each with the line that it came from and what it
 * overrode. */
#include "runtime/tools/explain_body.h"

#include "os/path.h"
#include "runtime/tools/explain_values.h"
#include "scene/provenance.h"
#include "scene/read/body.h"

#include <string.h>

static void explain_component(Explainer *explainer, FormulaScope *scope, const ComponentInit *init)
{
    const Schema *schema = init->schema;
    explainer_begin_line(explainer, "  %s", schema->name);
    if (schema->record.count == 0) {
        explainer_end_line(explainer, provenance_place_of(scope->blueprint, schema, NOT_FOUND),
                           NULL);
        return;
    }
    buffer_add(explainer->out, "\n");
    for (uint32_t i = 0; i < schema->record.count; i++) {
        const Field *field = &schema->record.fields[i];
        explain_field(explainer, scope, init, i);
        if (field->on_target_destroyed != LINK_CLEAR) {
            buffer_format(explainer->out, "      on_target_destroyed: %s\n",
                          LINK_RULE_NAMES[field->on_target_destroyed]);
        }
    }
}

static void explain_blueprint(Explainer *explainer, FormulaScope *scope, const Prefab *self)
{
    const Blueprint *blueprint = scope->blueprint;
    Buffer *out = explainer->out;
    const char *joint = "  from ";
    for (const Ancestors *at = blueprint->ancestors; at; at = at->earlier) {
        if (at->prefab != self) {
            buffer_format(out, "%s%s", joint, at->prefab->name);
            joint = ", ";
        }
    }
    buffer_add(out, joint[0] == ',' ? "\n" : "");
    explain_params(explainer, scope);
    explain_enabled(explainer, scope);
    for (uint32_t i = 0; i < blueprint->component_count; i++) {
        explain_component(explainer, scope, &blueprint->components[i]);
    }
    for (uint32_t i = 0; i < blueprint->child_count; i++) {
        const ChildInit *child = &blueprint->children[i];
        explainer_begin_line(explainer, "  child %s", child->name);
        if (blueprint_alias(child->blueprint)) {
            buffer_format(explainer->out, ", or %s", blueprint_alias(child->blueprint));
        }
        if (child->numbered) {
            buffer_format(out, ", count %u",
                          scope_place_child(&explainer->reader, scope, child).count);
        }
        explainer_end_line(explainer, child->place, child->blueprint->prefab);
        explain_placement(explainer, scope, child);
    }
}

/* Opens a scope for each step of the path, and explains the last. False if it leads nowhere. */
static bool explain_path(Explainer *explainer, FormulaScope *outer, const char *whole,
                         const char *path)
{
    PathStep step = blueprint_first_step(path);
    const ChildInit *child = blueprint_find_step(outer->blueprint, step.name, step.length);
    Placed placed = child ? scope_place_child(&explainer->reader, outer, child) : (Placed){0};
    uint32_t count = placed.count;
    if (!child || (!step.rest && (step.copy == 0 || step.copy > count))) {
        return false;
    }
    FormulaScope scope = scope_of_child(outer, child, step.copy, count);
    scope_open(&explainer->reader, &scope);
    if (step.rest) {
        return explain_path(explainer, &scope, whole, step.rest);
    }
    explainer_begin_line(explainer, "entity %s", whole);
    explainer_end_line(explainer, child->place, NULL);
    if (child->placement) {
        buffer_format(explainer->out, "  copy %u of %u\n", step.copy, count);
        explain_placement(explainer, outer, child);
    }
    if (placed.points) {
        explainer->point = placed.points->items[step.copy - 1].container;
        explainer->point_of = scope_component_of_points(child);
    }
    explain_blueprint(explainer, &scope, NULL);
    return true;
}

/* With its default parameters and middling draws. `rest` is a path within it, or NULL. */
static bool explain_prefab(Explainer *explainer, const Prefab *prefab, const char *whole,
                           const char *rest)
{
    FormulaScope scope = scope_of_prefab(prefab->name, prefab->blueprint);
    scope.middling = true;
    scope_open(&explainer->reader, &scope);
    if (rest) {
        return explain_path(explainer, &scope, whole, rest);
    }
    explainer_begin_line(explainer, "%sprefab %s", prefab->abstract ? "abstract " : "",
                         prefab->name);
    explainer_end_line(explainer, prefab->place, NULL);
    explain_blueprint(explainer, &scope, prefab);
    return true;
}

static void report_unknown(tess_world *world, const char *name, const Blueprint *scope)
{
    const Definition *definition = world->current.definition;
    const char *last = name + path_folder_length(name);
    Suggestion suggestion = suggestion_for(last);
    /* The first offer wins a tie, and a capital means Ghost the prefab, not ghost the entity. */
    bool capital = last[0] >= 'A' && last[0] <= 'Z';
    if (!capital) {
        blueprint_offer_steps(scope, &suggestion);
    }
    for (uint32_t i = 0; last == name && i < definition->prefabs.count; i++) {
        suggestion_offer(&suggestion, definition->prefabs.items[i]->name);
    }
    for (uint32_t i = 0; last == name && i < definition->scene->component_count; i++) {
        suggestion_offer(&suggestion, definition->scene->components[i].schema->name);
    }
    for (uint32_t i = 0; last == name && i < definition->constants.count; i++) {
        suggestion_offer(&suggestion, definition->constants.items[i]->name);
    }
    blueprint_offer_steps(scope, &suggestion);
    const char *hint = catalog_find(&definition->catalog, SCHEMA_COMPONENT, name, strlen(name))
                           ? "; that is a component, so name the prefab or entity that has it"
                           : suggestion_hint(&suggestion);
    diag_error(&world->diagnostics, (SourceLoc){0},
               "there is no %sprefab, entity or resource '%s'%s",
               definition->constants.count > 0 ? "constant, " : "", name, hint);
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
        const ChildInit *child = blueprint_find_step(scope, step.name, step.length);
        if (child) {
            scope = child->blueprint;
        } else {
            scope = prefab ? prefab->blueprint : NULL;
        }
    }
    return scope;
}

static void explain_persistence(const Schema *resource, Buffer *out)
{
    bool is_first = true;
    for (uint32_t i = 0; i < resource->record.count; i++) {
        if (resource->record.fields[i].persists) {
            buffer_add(out, is_first ? "  persists, so a player's own value comes first: " : ", ");
            buffer_add(out, resource->record.fields[i].name);
            is_first = false;
        }
    }
    buffer_add(out, is_first ? "" : "\n");
}

static bool explain_name(Explainer *explainer, const Instance *instance, const char *name)
{
    const Definition *definition = instance->definition;
    size_t first_length = strcspn(name, "/");
    const Prefab *prefab = definition_find_prefab(definition, name, first_length);
    const Schema *resource =
        catalog_find(&definition->catalog, SCHEMA_RESOURCE, name, strlen(name));
    const Constant *constant = names_find(&definition->constant_names, name, strlen(name));
    FormulaScope scene = scope_of_scene(definition, instance->ecs.seed);
    bool found = prefab && !name[first_length] && explain_prefab(explainer, prefab, name, NULL);
    if (explain_path(explainer, &scene, name, name)) {
        found = true;
    } else if (prefab && name[first_length]) {
        found = explain_prefab(explainer, prefab, name, name + first_length + 1);
    }
    if (resource) {
        buffer_add(explainer->out, "resource\n");
        explain_component(explainer, &scene, blueprint_find_component(definition->scene, resource));
        explain_persistence(resource, explainer->out);
    }
    if (constant) {
        explain_constant(explainer, constant);
    }
    return found || resource || constant;
}

static void try_explain(tess_world *world, Explainer *explainer, const char *name)
{
    jmp_buf escape;
    explainer->reader.arena->escape = &escape;
    if (setjmp(escape)) {
        diag_out_of_memory(&world->diagnostics);
    } else if (!explain_name(explainer, world->current.instance, name)) {
        report_unknown(world, name, scope_of(world->current.definition, name));
    }
    explainer->reader.arena->escape = NULL;
}

void explain_body(tess_world *world, const char *name, Buffer *out)
{
    Arena arena = {.memory = &world->memory};
    StringList texts = {0};
    Diagnostics warnings = {.memory = &world->memory}; /* The load has given them. */
    Explainer explainer = {.reader = {.definition = world->current.definition,
                                      .arena = &arena,
                                      .texts = &texts,
                                      .diagnostics = &warnings,
                                      .message = {.memory = &world->memory},
                                      .muting = MUTE_ALL},
                           .out = out};
    try_explain(world, &explainer, name);
    reader_free(&explainer.reader);
    diag_clear(&warnings);
    string_list_clear(&texts);
    mem_free(texts.items);
    arena_free(&arena);
}
