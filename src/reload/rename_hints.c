/* Without `was`, a rename is one thing dropped and another added, and live values or old saves pay
 * for that. So such a pair gets a warning if the names are near, or else the things alike. */
#include "reload/convert.h"
#include "scene/body_layers.h"

enum {
    MOST_COMPARED = 64 /* Of each side. An edit past that is no rename. */
};

typedef struct Named {
    const char *name;
    SourceLoc place;
    const void *thing;
} Named;

/* The names of one kind, in one place, that have gone and come. */
typedef struct Changes {
    Migration *migration;
    const char *what;
    const char *key;                                     /* NULL for an enum's values. */
    bool (*is_alike)(const void *old, const void *next); /* Or NULL. */
    Named dropped[MOST_COMPARED];
    Named added[MOST_COMPARED];
    uint32_t dropped_count;
    uint32_t added_count;
} Changes;

static void begin(Changes *changes, const char *what, const char *key,
                  bool (*is_alike)(const void *, const void *))
{
    changes->what = what;
    changes->key = key;
    changes->is_alike = is_alike;
    changes->dropped_count = changes->added_count = 0;
}

static void note(Named *list, uint32_t *count, Named named)
{
    if (*count < MOST_COMPARED) {
        list[(*count)++] = named;
    }
}

static void note_dropped(Changes *changes, const char *name, const void *thing)
{
    note(changes->dropped, &changes->dropped_count, (Named){.name = name, .thing = thing});
}

static void note_added(Changes *changes, const char *name, SourceLoc place, const void *thing)
{
    note(changes->added, &changes->added_count, (Named){name, place, thing});
}

static const Named *find_like(const Changes *changes, const Named *dropped)
{
    const Named *end = changes->added + changes->added_count;
    const Named *near = NULL;
    const Named *alike = NULL;
    uint32_t alike_count = 0;
    Suggestion suggestion = suggestion_for(dropped->name);
    for (const Named *added = changes->added; added < end; added++) {
        suggestion_offer(&suggestion, added->name);
        bool holds = strlen(dropped->name) >= 3 && strlen(added->name) >= 3 &&
                     (strstr(added->name, dropped->name) || strstr(dropped->name, added->name));
        near = suggestion.nearest == added->name || (holds && !near) ? added : near;
        if (changes->is_alike && changes->is_alike(dropped->thing, added->thing)) {
            alike = added;
            alike_count++;
        }
    }
    return near || alike_count != 1 ? near : alike;
}

static void warn(const Changes *changes)
{
    Diagnostics *diagnostics = changes->migration->diagnostics;
    for (uint32_t i = 0; changes->added_count < MOST_COMPARED && i < changes->dropped_count; i++) {
        const char *old = changes->dropped[i].name;
        const Named *like = find_like(changes, &changes->dropped[i]);
        if (like && changes->key) {
            diag_warning(
                diagnostics, like->place,
                "the %s '%s' is gone, and '%s' is new; if that is a rename, give it '%s: %s'",
                changes->what, old, like->name, changes->key, old);
        } else if (like) {
            diag_warning(diagnostics, like->place,
                         "the value '%s' is gone, and '%s' is new; if that is a rename, write "
                         "'was_values: {%s: %s}'",
                         old, like->name, like->name, old);
        }
    }
}

static bool says_alike(const ComponentInit *old, const ComponentInit *next)
{
    const Type *record = &old->schema->record;
    const Type *other = &next->schema->record;
    bool alike =
        strcmp(old->schema->name, next->schema->name) == 0 && record->count == other->count;
    for (uint32_t i = 0; alike && i < record->count; i++) {
        const Type *type = record->fields[i].type;
        alike = !type_same_layout(type, other->fields[i].type) ||
                literal_equal(type, old->values[i], next->values[i]);
    }
    return alike;
}

static bool blueprints_are_alike(const void *left, const void *right)
{
    const Blueprint *old = left;
    const Blueprint *next = right;
    bool alike = old->component_count == next->component_count &&
                 old->child_count == next->child_count &&
                 old->component_count + old->child_count > 0;
    for (uint32_t i = 0; alike && i < old->component_count; i++) {
        alike = says_alike(&old->components[i], &next->components[i]);
    }
    return alike;
}

static bool children_are_alike(const void *left, const void *right)
{
    const ChildInit *old = left;
    const ChildInit *next = right;
    return old->count == next->count && blueprints_are_alike(old->blueprint, next->blueprint);
}

static bool types_are_alike(const void *old, const void *next)
{
    return type_same_layout(old, next);
}

static bool records_are_alike(const void *old, const void *next)
{
    return ((const Type *)old)->count > 0 && type_same_layout(old, next);
}

static bool inherits_child(const Blueprint *blueprint, const char *name)
{
    for (const Ancestors *at = blueprint->ancestors; at; at = at->earlier) {
        if (at->prefab->blueprint != blueprint &&
            blueprint_find_child(at->prefab->blueprint, name, strlen(name))) {
            return true;
        }
    }
    return false;
}

static uint32_t count_layers(const Layer *layer)
{
    uint32_t count = 0;
    for (; layer; layer = layer->earlier) {
        count++;
    }
    return count;
}

static void warn_if_overriding_nothing(const Changes *changes, const Blueprint *old,
                                       const Blueprint *next, const ChildInit *before,
                                       const ChildInit *child)
{
    if (count_layers(before->layers) > count_layers(child->layers) &&
        inherits_child(old, before->name) && !inherits_child(next, child->name) &&
        !body_layers_find_bases(child->layers)) {
        diag_warning(
            changes->migration->diagnostics, child->place,
            "'%s' overrode an inherited child, and is now a child of its own; if that one was "
            "renamed, give it 'was: %s' and use its new name here",
            child->name, before->name);
    }
}

static void compare_children(Changes *changes, const Blueprint *old, const Blueprint *next,
                             const char *what)
{
    begin(changes, what, "was", children_are_alike);
    for (uint32_t i = 0; i < next->child_count; i++) {
        const ChildInit *child = &next->children[i];
        if (body_layers_find_cell(child->layers) ||
            body_layers_find_imported_child(child->layers)) {
            continue;
        }
        const ChildInit *before = blueprint_find_predecessor(old, next, child);
        if (before) {
            warn_if_overriding_nothing(changes, old, next, before, child);
        } else {
            note_added(changes, child->name, child->place, child);
        }
    }
    for (uint32_t i = 0; changes->added_count > 0 && i < old->child_count; i++) {
        if (!blueprint_find_successor(old, next, &old->children[i])) {
            note_dropped(changes, old->children[i].name, &old->children[i]);
        }
    }
    warn(changes);
}

static void compare_values(Changes *changes, const Type *old, const Type *next, SourceLoc place)
{
    begin(changes, "value", NULL, NULL);
    uint32_t dropped_at = 0;
    uint32_t added_at = 0;
    for (uint32_t i = 0; i < old->count; i++) {
        const char *name = old->values[i];
        if (type_find_enum_value(next, name, strlen(name)) == NOT_FOUND &&
            type_find_former(next, name, strlen(name)) == NOT_FOUND) {
            note_dropped(changes, name, old);
            dropped_at = i;
        }
    }
    for (uint32_t i = 0; i < next->count; i++) {
        const char *name = next->values[i];
        if (type_find_enum_value(old, name, strlen(name)) == NOT_FOUND &&
            !(next->values_were && next->values_were[i].count > 0)) {
            note_added(changes, name, place, old);
            added_at = i;
        }
    }
    /* One that takes the other's place in the list is alike. */
    changes->is_alike =
        changes->dropped_count == 1 && dropped_at == added_at ? types_are_alike : NULL;
    warn(changes);
}

static void compare_types(Changes *changes, const Type *old, const Type *next, SourceLoc place);

static void compare_fields(Changes *changes, const Type *old, const Type *next, const char *what,
                           const char *key)
{
    begin(changes, what, key, next->kind == KIND_VARIANT ? NULL : types_are_alike);
    for (uint32_t i = 0; i < old->count; i++) {
        if (!convert_has_successor(old, next, i)) {
            note_dropped(changes, old->fields[i].name, old->fields[i].type);
        }
    }
    for (uint32_t i = 0; i < next->count; i++) {
        if (convert_predecessor(old, next, i) == NOT_FOUND) {
            note_added(changes, next->fields[i].name, next->fields[i].place, next->fields[i].type);
        }
    }
    warn(changes);
    for (uint32_t i = 0; i < next->count; i++) {
        uint32_t source = convert_predecessor(old, next, i);
        if (source != NOT_FOUND) {
            compare_types(changes, old->fields[source].type, next->fields[i].type,
                          next->fields[i].place);
        }
    }
}

static void compare_types(Changes *changes, const Type *old, const Type *next, SourceLoc place)
{
    if (old->kind != next->kind || next->is_kind || type_same_layout(old, next)) {
        return;
    }
    if (next->kind == KIND_ENUM) {
        compare_values(changes, old, next, place);
    } else if (!next->of) {
        bool is_variant = next->kind == KIND_VARIANT;
        compare_fields(changes, old, next, is_variant ? "kind" : "field",
                       is_variant ? "_was" : "was");
    } else {
        compare_types(changes, old->of, next->of, place);
    }
    if (old->keys && next->keys) {
        compare_types(changes, old->keys, next->keys, place);
    }
}

static void compare_schemas(Changes *changes, SchemaKind kind)
{
    const Migration *migration = changes->migration;
    const Catalog *old = &migration->old->definition->catalog;
    const Catalog *next = &migration->next->definition->catalog;
    begin(changes, SCHEMA_KIND_NAMES[kind], "_was", records_are_alike);
    for (uint32_t i = 0; i < old->schemas[kind].count; i++) {
        if (!migration->successors[kind][i]) {
            note_dropped(changes, old->schemas[kind].items[i]->name,
                         &old->schemas[kind].items[i]->record);
        }
    }
    for (uint32_t i = 0; i < next->schemas[kind].count; i++) {
        const Schema *schema = next->schemas[kind].items[i];
        if (!migration->predecessors[kind][i] && !schema->place.source->built_in) {
            note_added(changes, schema->name, schema->place, &schema->record);
        }
    }
    warn(changes);
    for (uint32_t i = 0; i < next->schemas[kind].count; i++) {
        const Schema *schema = next->schemas[kind].items[i];
        if (migration->predecessors[kind][i] && !schema->place.source->built_in) {
            compare_types(changes, &migration->predecessors[kind][i]->record, &schema->record,
                          schema->place);
        }
    }
}

static void compare_within_prefab(Changes *changes, const Blueprint *old, const Blueprint *next)
{
    if (old->child_count > 0) {
        compare_children(changes, old, next, "child");
    }
    if (old->params && next->params) {
        compare_fields(changes, &old->params->schema->record, &next->params->schema->record,
                       "parameter", "was");
    }
}

static void compare_prefabs(Changes *changes)
{
    const Definition *old = changes->migration->old->definition;
    const Definition *next = changes->migration->next->definition;
    for (uint32_t i = 0; i < next->prefabs.count; i++) {
        const Prefab *before = definition_find_predecessor(old, next->prefabs.items[i]);
        if (before) {
            compare_within_prefab(changes, before->blueprint, next->prefabs.items[i]->blueprint);
        }
    }
    begin(changes, "prefab", "was", blueprints_are_alike);
    for (uint32_t i = 0; i < old->prefabs.count; i++) {
        const char *name = old->prefabs.items[i]->name;
        if (!definition_find_prefab(next, name, strlen(name)) &&
            !definition_find_former_prefab(next, name, strlen(name))) {
            note_dropped(changes, name, old->prefabs.items[i]->blueprint);
        }
    }
    for (uint32_t i = 0; changes->dropped_count > 0 && i < next->prefabs.count; i++) {
        const Prefab *prefab = next->prefabs.items[i];
        if (!definition_find_predecessor(old, prefab)) {
            note_added(changes, prefab->name, prefab->place, prefab->blueprint);
        }
    }
    warn(changes);
}

static bool systems_are_alike(const void *left, const void *right)
{
    const SystemSpec *old = left;
    const SystemSpec *next = right;
    return old->phase == next->phase && old->aspect.count == next->aspect.count &&
           (old->aspect.count == 0 || memcmp(old->aspect.steps, next->aspect.steps,
                                             old->aspect.count * sizeof(AspectStep)) == 0);
}

static void compare_systems(Changes *changes)
{
    const Schedule *old = &changes->migration->old->ecs.schedule;
    const Schedule *next = &changes->migration->next->ecs.schedule;
    begin(changes, "system", "was", systems_are_alike);
    for (uint32_t i = 0; i < old->count; i++) {
        if (!schedule_find_successor(next, old->systems[i].spec->name)) {
            note_dropped(changes, old->systems[i].spec->name, old->systems[i].spec);
        }
    }
    for (uint32_t i = 0; i < next->count; i++) {
        const SystemSpec *spec = next->systems[i].spec;
        if (!schedule_find_predecessor(old, spec) && spec->place.source &&
            !spec->place.source->built_in) {
            note_added(changes, spec->name, spec->place, spec);
        }
    }
    warn(changes);
}

void migrate_suggest_renames(Migration *migration)
{
    if (migration->report.silent) {
        return;
    }
    Changes *changes = ARENA_NEW(&migration->scratch, Changes, 1);
    changes->migration = migration;
    for (SchemaKind kind = 0; kind < SCHEMA_KIND_COUNT; kind++) {
        compare_schemas(changes, kind);
    }
    compare_prefabs(changes);
    compare_systems(changes);
    for (uint32_t origin = ORIGIN_SCENE; origin < migration->old->origins.count; origin++) {
        OriginMapping mapping = migration->mappings[origin];
        const Blueprint *old = migration->old->origins.items[origin].blueprint;
        if (mapping.change == ORIGIN_EDITED && !mapping.untouched && old->child_count > 0) {
            compare_children(changes, old, migration->next->origins.items[mapping.origin].blueprint,
                             origin == ORIGIN_SCENE ? "entity" : "child");
        }
    }
}
