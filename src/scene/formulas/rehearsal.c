#include "scene/formulas/rehearsal.h"

#include "scene/formulas/scope.h"

typedef struct Rehearsal {
    Reader *reader;
    Arena *scratch;
    NameTable visits; /* By a blueprint's address: the last root that it was tried under. */
    const void *root;
} Rehearsal;

typedef struct Visit {
    uintptr_t address;
    const void *root;
} Visit;

/* Blueprints are shared, and children with a count of 0 could lead to them in endless ways. */
static bool is_first_visit(Rehearsal *rehearsal, const Blueprint *blueprint)
{
    Visit fresh = {(uintptr_t)blueprint, NULL};
    Visit *visit = names_find(&rehearsal->visits, (const char *)&fresh, sizeof fresh.address);
    if (!visit) {
        visit = arena_duplicate(rehearsal->scratch, &fresh, 1, sizeof fresh);
        names_add(&rehearsal->visits, rehearsal->scratch, (const char *)visit, sizeof fresh.address,
                  visit);
    }
    bool is_first = visit->root != rehearsal->root;
    visit->root = rehearsal->root;
    return is_first;
}

static void rehearse(Rehearsal *rehearsal, FormulaScope *scope);

/* A child that isn't made may well have formulas that would fail, but its names must be right. */
static void rehearse_child(Rehearsal *rehearsal, FormulaScope *parent, const ChildInit *child)
{
    Reader *reader = rehearsal->reader;
    uint32_t count = scope_place_child(reader, parent, child).count;
    const Blueprint *blueprint = child->blueprint;
    if (!blueprint->tree_varies || blueprint->invalid ||
        !is_first_visit(rehearsal, blueprint->original ? blueprint->original : blueprint)) {
        return;
    }
    Muting muting = reader->muting;
    reader->muting = count == 0 ? MUTE_ALL_BUT_NAMES : muting;
    FormulaScope scope = scope_of_child(parent, child, 1, count > 0 ? count : 1);
    rehearse(rehearsal, &scope);
    reader->muting = muting;
}

static void rehearse(Rehearsal *rehearsal, FormulaScope *scope)
{
    Reader *reader = rehearsal->reader;
    const Blueprint *blueprint = scope->blueprint;
    scope_open(reader, scope);
    for (uint32_t i = 0; i < blueprint->component_count; i++) {
        const ComponentInit *component = &blueprint->components[i];
        for (uint32_t j = 0; j < component->schema->record.count; j++) {
            if (component_init_varies(component, j)) {
                recipe_evaluate(reader, component->recipes[j], scope);
            }
        }
    }
    if (recipe_varies(blueprint->enabled_recipe)) {
        recipe_evaluate(reader, blueprint->enabled_recipe, scope);
    }
    for (uint32_t i = 0; i < blueprint->child_count; i++) {
        if (!scope->name) {
            rehearsal->root = &blueprint->children[i];
        }
        rehearse_child(rehearsal, scope, &blueprint->children[i]);
    }
}

void rehearse_scene(Reader *reader, Arena *scratch)
{
    const Definition *definition = reader->definition;
    Rehearsal rehearsal = {.reader = reader, .scratch = scratch};
    for (uint32_t i = 0; i < definition->prefabs.count; i++) {
        const Prefab *prefab = definition->prefabs.items[i];
        if (!prefab->abstract && prefab->blueprint->tree_varies && !prefab->blueprint->invalid) {
            FormulaScope scope = scope_of_prefab(prefab->name, prefab->blueprint);
            scope.middling = true;
            rehearsal.root = prefab;
            rehearse(&rehearsal, &scope);
        }
    }
    if (definition->scene->tree_varies) {
        FormulaScope scope = scope_of_scene(definition, 0);
        scope.middling = true;
        rehearse(&rehearsal, &scope);
    }
}
