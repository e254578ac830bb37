#include "scene/patches.h"

#include "scene/body_layers.h"
#include "scene/formulas/constants.h"

#include <string.h>

void patches_add_to_prefab(Reader *reader, Prefab *prefab, const Node *name)
{
    const Body *body = body_read(reader, name, node_value_of(name), BODY_OF_PREFAB);
    prefab->layers = body_layers_push(reader->arena, prefab->layers, body, NULL);
    prefab->abstract = body->has_abstract ? body->abstract : prefab->abstract;
}

void patches_add_to_entity(Reader *reader, ChildInit *entity, const Node *name)
{
    const Body *body = body_read(reader, name, node_value_of(name), BODY_OF_ENTITY);
    entity->layers = body_layers_push(reader->arena, entity->layers, body, NULL);
}

/* Of the prefab or entity that once had the name, or NULL. */
static const char *find_present_name(const PatchTargets *targets, const Node *name)
{
    const Prefab *prefab =
        definition_find_former_prefab(targets->reader->definition, name->text, name->count);
    for (uint32_t i = 0; i < targets->entities.count && reader_wants_errors(targets->reader); i++) {
        const FormerNames *was = body_layers_find_was(targets->entities.items[i].layers);
        if (was && former_names_include(*was, name->text, name->count)) {
            return targets->entities.items[i].name;
        }
    }
    return prefab ? prefab->name : NULL;
}

void patches_report_no_target(const PatchTargets *targets, const Node *name)
{
    if (extensions_report_unused(targets->reader, name)) {
        return;
    }
    const char *renamed = find_present_name(targets, name);
    if (renamed) {
        reader_error(targets->reader, name->place, "'%s' is now called '%s'", name->text, renamed);
        return;
    }
    const Definition *definition = targets->reader->definition;
    const Catalog *catalog = &definition->catalog;
    Suggestion suggestion = suggestion_for(name->text);
    for (uint32_t i = 0; i < definition->prefabs.count && reader_wants_errors(targets->reader);
         i++) {
        suggestion_offer(&suggestion, definition->prefabs.items[i]->name);
    }
    for (uint32_t i = 0; i < targets->entities.count && reader_wants_errors(targets->reader); i++) {
        suggestion_offer(&suggestion, targets->entities.items[i].name);
    }
    for (uint32_t i = 0; i < catalog->schemas[SCHEMA_RESOURCE].count; i++) {
        suggestion_offer(&suggestion, catalog->schemas[SCHEMA_RESOURCE].items[i]->name);
    }
    for (uint32_t i = 0; i < definition->constants.count; i++) {
        suggestion_offer(&suggestion, definition->constants.items[i]->name);
    }
    const char *hint = suggestion_hint(&suggestion);
    if (strchr(name->text, '/')) {
        hint = "; a child is reached through 'children', as in ship.children.turret";
    } else if (strchr(name->text, '#')) {
        hint = "; the copies of an entity share one body";
    } else if (node_is(name, "constants") || node_is(name, "prefabs") ||
               node_is(name, "entities") || node_is(name, "resources")) {
        hint = "; a patch names its target without the section";
    } else if (catalog_find(catalog, SCHEMA_COMPONENT, name->text, name->count)) {
        hint = "; that is a component, so name the prefab or entity that has it";
    }
    buffer_format(reader_message(targets->reader),
                  "there is no %sprefab, entity or resource '%s' to patch%s",
                  definition->constants.count > 0 ? "constant, " : "", name->text, hint);
    reader_report_unknown(targets->reader, name);
}

bool patches_try(PatchTargets *targets, const Node *name)
{
    Reader *reader = targets->reader;
    Prefab *prefab = names_find(&reader->definition->prefab_names, name->text, name->count);
    ChildInit *entity = names_find(&targets->entity_names, name->text, name->count);
    const Schema *resource =
        catalog_find(&reader->definition->catalog, SCHEMA_RESOURCE, name->text, name->count);
    if ((prefab != NULL) + (entity != NULL) + (resource != NULL) > 1) {
        reader_error(reader, name->place, "'%s' names both %s and %s; rename one to patch it",
                     name->text, prefab ? "a prefab" : "an entity",
                     resource ? "a resource" : "an entity");
    } else if (prefab) {
        patches_add_to_prefab(reader, prefab, name);
    } else if (entity) {
        patches_add_to_entity(reader, entity, name);
    } else if (resource) {
        targets->resource_patches =
            body_layers_push(reader->arena, targets->resource_patches,
                             body_read_resource_patch(reader, resource, name), NULL);
    }
    const Node *was = prefab || entity ? node_get(node_value_of(name), "was") : NULL;
    if (was) {
        reader_error(reader, node_key_of(was)->place,
                     "'was' goes where '%s' is declared, not in a patch", name->text);
    }
    return prefab || entity || resource ||
           names_find(&reader->definition->constant_names, name->text, name->count);
}
