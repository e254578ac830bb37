#include "modules/physics/layer_names.h"

#include "base/suggest.h"
#include "modules/physics/fields.h"
#include "scene/provenance.h"

#include <string.h>

enum {
    SHORTEST_SLIP = 5 /* Shorter words are one letter apart by chance, as ball and wall are. */
};

static const Schema *collider_of(const Definition *definition)
{
    return catalog_find(&definition->catalog, SCHEMA_COMPONENT, "Collider", strlen("Collider"));
}

/* The name if that use of it is new, or else NULL. */
static LayerName *note(LayerNames *names, const char *text, LayerUse use, const Blueprint *user)
{
    uint32_t at = 0;
    while (at < names->count && strcmp(names->items[at].text, text) != 0) {
        at++;
    }
    if (at == MOST_LAYER_NAMES || strlen(text) >= LAYER_NAME_BYTES) {
        names->incomplete = true;
        return NULL;
    }
    LayerName *name = &names->items[at];
    if (at == names->count) {
        *name = (LayerName){0};
        memcpy(name->text, text, strlen(text));
        names->count++;
    }
    if (name->used[use]) {
        return NULL;
    }
    name->used[use] = true;
    name->first[use] = user;
    return name;
}

static void gather(LayerNames *names, const Schema *schema, const Blueprint *blueprint)
{
    if (!blueprint || blueprint->invalid || blueprint->size > MAX_ENTITIES) {
        names->incomplete = true;
        return;
    }
    const ComponentInit *collider = blueprint_find_component(blueprint, schema);
    for (uint32_t copy = 1; collider && (copy == 1 || copy <= collider->copies); copy++) {
        const Value *values = component_init_values(collider, copy);
        Value others = values[COLLIDER_COLLIDES_WITH];
        note(names, string_bytes(values[COLLIDER_LAYER].text), LAYER_HELD, blueprint);
        for (uint32_t i = 0; i < fields_list_count(others); i++) {
            note(names, string_bytes(others.container->items[i].text), LAYER_SOUGHT, blueprint);
        }
    }
    for (uint32_t i = 0; i < blueprint->child_count; i++) {
        if (blueprint->children[i].count > 0) {
            gather(names, schema, blueprint->children[i].blueprint);
        }
    }
}

void layer_names_gather(LayerNames *names, const Definition *definition)
{
    const Schema *schema = collider_of(definition);
    names->count = 0;
    names->incomplete = definition->incomplete;
    note(names, string_bytes(schema->defaults[COLLIDER_LAYER].text), LAYER_HELD, NULL);
    for (uint32_t i = 0; i < definition->prefabs.count; i++) {
        gather(names, schema, definition->prefabs.items[i]->blueprint);
    }
    gather(names, schema, definition->scene);
}

/* As team1 and team2 are, or side_a and side_b. */
static bool are_in_a_series(const char *a, const char *b)
{
    size_t stem = 0;
    while (a[stem] != '\0' && a[stem] == b[stem]) {
        stem++;
    }
    size_t a_rest = strlen(a + stem);
    size_t b_rest = strlen(b + stem);
    bool numbered =
        strspn(a + stem, "0123456789") == a_rest && strspn(b + stem, "0123456789") == b_rest;
    return numbered || (a_rest == 1 && b_rest == 1 && stem > 0 && strchr("_- ", a[stem - 1]));
}

/* What the author meant by that use of the name, or NULL if it looks right. A layer that nothing
 * seeks is ordinary, so it takes a closer likeness to one that is both held and sought. */
static const char *meant(const LayerNames *names, const LayerName *name, LayerUse use)
{
    if (names->incomplete || (name->used[LAYER_HELD] && name->used[LAYER_SOUGHT])) {
        return NULL;
    }
    Suggestion suggestion = suggestion_for(name->text);
    for (const LayerName *other = names->items; other < names->items + names->count; other++) {
        if (other->used[LAYER_HELD] && (use == LAYER_SOUGHT || other->used[LAYER_SOUGHT]) &&
            !are_in_a_series(name->text, other->text)) {
            suggestion_offer(&suggestion, other->text);
        }
    }
    size_t allowed = suggestion.typed_length < SHORTEST_SLIP ? 0 : 1;
    return use == LAYER_SOUGHT || suggestion.distance <= allowed ? suggestion.nearest : NULL;
}

static void check(const LayerNames *names, Diagnostics *diagnostics, SourceLoc place,
                  const char *subject, const LayerName *name, LayerUse use)
{
    const char *nearest = meant(names, name, use);
    if (nearest) {
        diag_warning(diagnostics, place, "%s names the layer '%s', which %s; did you mean '%s'?",
                     subject, name->text,
                     use == LAYER_SOUGHT ? "no collider is on" : "no collides_with lists", nearest);
    }
}

void layer_names_check_files(const Definition *definition, Diagnostics *diagnostics)
{
    /* An error may have hidden a collider, or the module's own declarations. */
    if (diagnostics->error_count > 0) {
        return;
    }
    const Schema *schema = collider_of(definition);
    LayerNames names;
    layer_names_gather(&names, definition);
    for (const LayerName *name = names.items; name < names.items + names.count; name++) {
        if (name->first[LAYER_HELD]) {
            check(&names, diagnostics,
                  provenance_place_of(name->first[LAYER_HELD], schema, COLLIDER_LAYER),
                  "Collider.layer", name, LAYER_HELD);
        }
        if (name->first[LAYER_SOUGHT]) {
            check(&names, diagnostics,
                  provenance_place_of(name->first[LAYER_SOUGHT], schema, COLLIDER_COLLIDES_WITH),
                  "Collider.collides_with", name, LAYER_SOUGHT);
        }
    }
}

void layer_names_check_live(LayerNames *names, Diagnostics *diagnostics, const char *subject,
                            const char *text, LayerUse use)
{
    const LayerName *name = note(names, text, use, NULL);
    if (name) {
        check(names, diagnostics, (SourceLoc){0}, subject, name, use);
    }
}
