/* A link is looked for among an entity's own children, then among those of each ancestor in the
 * instance, then in the scene. So each blueprint hands up the links that it can't resolve. */
#include "scene/validate.h"

#include "scene/body_layers.h"
#include "scene/extension.h"
#include "scene/formulas/rehearsal.h"
#include "scene/read/literals.h"

#include <string.h>

typedef struct Validation {
    ARRAY(CheckedLink *) open_links;
} Validation;

typedef struct Validator {
    Reader *reader;
    Arena *scratch;
    Validation nothing_open;
} Validator;

/* With no `scope`, only lists the link. */
static void offer_link(Validator *validator, const Blueprint *scope, Validation *out,
                       CheckedLink *link)
{
    if (scope && blueprint_follow(scope, link->link.path)) {
        link->resolved_somewhere = true;
    } else if (link->last_listed_for != out) {
        link->last_listed_for = out;
        ARENA_PUSH(validator->scratch, out->open_links, link);
    }
}

static void offer_value(Validator *validator, const Blueprint *scope, Validation *out,
                        const Type *type, Value value)
{
    if (type->kind == KIND_ENTITY && value.link) {
        offer_link(validator, scope, out, (CheckedLink *)value.link);
    }
    for (uint32_t i = 0;
         type->holds_entities && kind_is_container(type->kind) && i < value.container->count; i++) {
        offer_value(validator, scope, out, type_of_item(type_of_value(type, value), i),
                    value.container->items[i]);
    }
}

static void offer_fields(Validator *validator, const Blueprint *scope, Validation *out,
                         const Schema *schema, const Value *values)
{
    for (uint32_t i = 0; i < schema->record.count; i++) {
        offer_value(validator, scope, out, schema->record.fields[i].type, values[i]);
    }
}

static Validation *gather_open_links(Validator *validator, const Blueprint *blueprint)
{
    Validation *out = ARENA_NEW(validator->scratch, Validation, 1);
    for (uint32_t i = 0; i < blueprint->component_count; i++) {
        offer_fields(validator, blueprint, out, blueprint->components[i].schema,
                     blueprint->components[i].values);
    }
    for (uint32_t i = 0; i < blueprint->child_count; i++) {
        const Validation *child = blueprint->children[i].blueprint->validation;
        for (uint32_t j = 0; child && j < child->open_links.count; j++) {
            offer_link(validator, blueprint, out, child->open_links.items[j]);
        }
    }
    return out;
}

/* The ancestor is told of it, and mending that one mends its heirs. */
static bool inherits_lack(const Blueprint *blueprint, const Schema *schema, const Schema *required)
{
    for (const Ancestors *at = blueprint->ancestors; at; at = at->earlier) {
        const Blueprint *ancestor = at->prefab->blueprint;
        if (ancestor != blueprint && !at->prefab->abstract &&
            blueprint_find_component(ancestor, schema) &&
            !blueprint_find_component(ancestor, required)) {
            return true;
        }
    }
    return false;
}

static void check_requirements(Reader *reader, const Blueprint *blueprint, const char *name,
                               SourceLoc place)
{
    for (uint32_t i = 0; i < blueprint->component_count; i++) {
        const Schema *schema = blueprint->components[i].schema;
        for (uint32_t j = 0; j < schema->required.count; j++) {
            const char *required = schema->required.items[j]->name;
            if (!blueprint_find_component(blueprint, schema->required.items[j]) &&
                !(reader_wants_errors(reader) &&
                  inherits_lack(blueprint, schema, schema->required.items[j]))) {
                reader_error(reader, place, "%s has %s, which requires %s; add '%s:' to it", name,
                             schema->name, required, required);
            }
        }
    }
}

static void check_spawnable(Reader *reader, const ChildInit *child)
{
    const Body *bases = child->blueprint->prefab ? NULL : body_layers_find_bases(child->layers);
    if (bases && bases->base_count > 0 && !child->blueprint->invalid) {
        reader_error(reader, bases->bases[0].name->place,
                     "%s is abstract: it can be extended, not spawned",
                     bases->bases[0].prefab->name);
    }
}

/* Blueprints are shared, so each is checked once. Invalid ones would only give echoes. */
static void validate(Validator *validator, const Blueprint *blueprint, const char *name,
                     SourceLoc place)
{
    if (blueprint->validation || blueprint->invalid) {
        return;
    }
    if (blueprint->original) {
        validate(validator, blueprint->original, name, place);
        ((Blueprint *)blueprint)->validation = blueprint->original->validation;
        return;
    }
    check_requirements(validator->reader, blueprint, name, place);
    extensions_check(validator->reader, blueprint);
    for (uint32_t i = 0; i < blueprint->child_count; i++) {
        const ChildInit *child = &blueprint->children[i];
        check_spawnable(validator->reader, child);
        const char *alias = blueprint_alias(child->blueprint);
        validate(validator, child->blueprint, alias ? alias : child->name, child->place);
    }
    Validation *validation = &validator->nothing_open;
    if (blueprint->has_links) {
        validation = gather_open_links(validator, blueprint);
    }
    ((Blueprint *)blueprint)->validation = validation;
}

/* Follows the path as far as it goes, and says what is wrong with the next step. False if it
 * leads into an invalid body, which may well have been meant to hold the rest. */
static bool explain_link(Reader *reader, const Blueprint *scope, const Blueprint *outer,
                         const char *path)
{
    PathStep step = blueprint_first_step(path);
    const ChildInit *child = blueprint_find_step(scope, step.name, step.length);
    if (!child) {
        child = blueprint_find_step(outer, step.name, step.length);
    }
    const ChildInit *renamed = blueprint_find_former_child(scope, step.name, step.length);
    renamed = renamed ? renamed : blueprint_find_former_child(outer, step.name, step.length);
    const Aliased *aliased = blueprint_find_aliased(scope, step.name, step.length);
    if (!child && aliased) {
        buffer_format(&reader->message,
                      "; more than one child is called '%.*s', so rename one, or use an id such as "
                      "'%s' or '%s'",
                      (int)step.length, step.name, aliased->child->name, aliased->rival->name);
    } else if (!child && renamed) {
        buffer_format(&reader->message, "; '%.*s' is now called '%s'", (int)step.length, step.name,
                      renamed->name);
    } else if (!child) {
        Suggestion suggestion = suggestion_for(arena_string(reader->arena, step.name, step.length));
        blueprint_offer_steps(scope, &suggestion);
        blueprint_offer_steps(outer, &suggestion);
        buffer_add(&reader->message, suggestion_hint(&suggestion));
    } else if (step.copy == 0 || (step.copy > child->count && !child->count_varies)) {
        buffer_format(&reader->message, "; the count of '%s' is %u", child->name, child->count);
    } else if (step.rest) {
        if (child->blueprint->invalid) {
            return false;
        }
        return explain_link(reader, child->blueprint, NULL, step.rest);
    }
    return true;
}

static void report_link(Reader *reader, const Blueprint *scope, const Link *link)
{
    const Definition *definition = reader->definition;
    if (definition->incomplete) {
        return;
    }
    buffer_format(reader_message(reader), "there is no entity '%s'", link->path);
    if (definition_find_prefab(definition, link->path, strlen(link->path))) {
        buffer_add(&reader->message, "; that is a prefab, and this field takes an entity");
    } else if (strcmp(link->path, "nil") == 0 || strcmp(link->path, "none") == 0) {
        buffer_add(&reader->message, "; for no entity, write null");
    } else if (reader_wants_errors(reader) &&
               !explain_link(reader, scope, definition->scene, link->path)) {
        return;
    }
    reader_report(reader, link->place);
}

/* Returns a link that the scene doesn't resolve but some instance does, and reports the rest. */
static const Link *judge_open_links(Reader *reader, const Blueprint *scope,
                                    const Validation *validation)
{
    const Link *dangling = NULL;
    for (uint32_t i = 0; validation && i < validation->open_links.count; i++) {
        const CheckedLink *link = validation->open_links.items[i];
        if (blueprint_follow(reader->definition->scene, link->link.path)) {
            continue;
        }
        dangling = &link->link;
        if (!link->resolved_somewhere) {
            report_link(reader, scope, dangling);
        }
    }
    return dangling;
}

static void judge_defaults(Validator *validator)
{
    const Catalog *catalog = &validator->reader->definition->catalog;
    Validation *defaults = ARENA_NEW(validator->scratch, Validation, 1);
    for (SchemaKind kind = 0; kind < SCHEMA_KIND_COUNT; kind++) {
        for (uint32_t i = 0; i < catalog->schemas[kind].count; i++) {
            const Schema *schema = catalog->schemas[kind].items[i];
            offer_fields(validator, NULL, defaults, schema, schema->defaults);
        }
    }
    judge_open_links(validator->reader, NULL, defaults);
}

static void judge_scene(Reader *reader, const Blueprint *scene)
{
    for (uint32_t i = 0; i <= scene->child_count; i++) {
        const Blueprint *scope = i < scene->child_count ? scene->children[i].blueprint : scene;
        for (uint32_t j = 0; scope->validation && j < scope->validation->open_links.count; j++) {
            CheckedLink *link = scope->validation->open_links.items[j];
            if (link->last_listed_for != reader && !blueprint_follow(scene, link->link.path)) {
                link->last_listed_for = reader;
                report_link(reader, scope, &link->link);
            }
        }
    }
}

void validate_scene(Reader *reader, Arena *scratch)
{
    const Definition *definition = reader->definition;
    Validator validator = {.reader = reader, .scratch = scratch};
    for (uint32_t i = 0; i < definition->prefabs.count; i++) {
        const Prefab *prefab = definition->prefabs.items[i];
        if (!prefab->abstract) {
            validate(&validator, prefab->blueprint, prefab->name, prefab->place);
        }
    }
    validate(&validator, definition->scene, "the scene", (SourceLoc){0});
    for (uint32_t i = 0; i < definition->prefabs.count; i++) {
        Prefab *prefab = definition->prefabs.items[i];
        prefab->dangling =
            judge_open_links(reader, prefab->blueprint, prefab->blueprint->validation);
    }
    judge_scene(reader, definition->scene);
    judge_defaults(&validator);
    literal_check_pending_has(reader);
    rehearse_scene(reader, scratch);
}
