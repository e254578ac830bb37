/* The public call that lists the scene's types, in the words of its YAML. */
#include "runtime/host/guards.h"
#include "runtime/host/values.h"

typedef ARRAY(tess_entry) Entries;

static void add(Arena *arena, Entries *entries, const char *key, tess_value value)
{
    ARENA_PUSH(arena, *entries, (tess_entry){values_text_to_host(arena, key), value});
}

static tess_value list_enum_values(Arena *arena, const Type *type)
{
    tess_value *items = ARENA_NEW(arena, tess_value, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        items[i] = values_text_to_host(arena, type->values[i]);
    }
    return (tess_value){.type = TESS_LIST, .length = type->count, .items = items};
}

static tess_value describe_type(Arena *arena, const Type *type, const char *doc);

static tess_value describe_fields(Arena *arena, const Type *record)
{
    Entries entries = {0};
    for (uint32_t i = type_is_record_of_kind(record) ? 1 : 0; i < record->count; i++) {
        const Field *field = &record->fields[i];
        add(arena, &entries, field->name, describe_type(arena, field->type, field->doc));
    }
    return values_map_of(entries.items, entries.count);
}

static tess_value describe_kinds(Arena *arena, const Type *variant)
{
    Entries entries = {0};
    for (uint32_t i = 0; i < variant->count; i++) {
        add(arena, &entries, variant->fields[i].name,
            describe_fields(arena, variant->fields[i].type));
    }
    return values_map_of(entries.items, entries.count);
}

static tess_value describe_type(Arena *arena, const Type *type, const char *doc)
{
    Entries entries = {0};
    add(arena, &entries, "type", values_text_to_host(arena, KIND_NAMES[type->kind]));
    if (doc) {
        add(arena, &entries, "doc", values_text_to_host(arena, doc));
    }
    if (type->has_min) {
        add(arena, &entries, "min", values_scalar_to_host(NULL, type, type->min));
    }
    if (type->has_max) {
        add(arena, &entries, "max", values_scalar_to_host(NULL, type, type->max));
    }
    if (type->keys) {
        add(arena, &entries, "keys", describe_type(arena, type->keys, NULL));
    }
    if (type->kind == KIND_LIST || type->kind == KIND_MAP) {
        add(arena, &entries, "of", describe_type(arena, type->of, NULL));
    } else if (type->kind == KIND_ENUM) {
        add(arena, &entries, "values", list_enum_values(arena, type));
    } else if (type->kind == KIND_RECORD) {
        add(arena, &entries, "fields", describe_fields(arena, type));
    } else if (type->kind == KIND_VARIANT) {
        add(arena, &entries, "of", describe_kinds(arena, type));
    }
    return values_map_of(entries.items, entries.count);
}

static tess_value describe_schemas(Arena *arena, const Catalog *catalog, SchemaKind kind)
{
    Entries entries = {0};
    for (uint32_t i = 0; i < catalog->schemas[kind].count; i++) {
        const Schema *schema = catalog->schemas[kind].items[i];
        add(arena, &entries, schema->name, describe_fields(arena, &schema->record));
    }
    return values_map_of(entries.items, entries.count);
}

static tess_value describe_prefabs(Arena *arena, const Definition *definition)
{
    Entries entries = {0};
    for (uint32_t i = 0; i < definition->prefabs.count; i++) {
        const Prefab *prefab = definition->prefabs.items[i];
        if (prefab->abstract) {
            continue;
        }
        const ComponentInit *params = prefab->blueprint->params;
        add(arena, &entries, prefab->name,
            params ? describe_fields(arena, &params->schema->record) : values_map_of(NULL, 0));
    }
    return values_map_of(entries.items, entries.count);
}

static tess_value describe_scene(Arena *arena, const void *context)
{
    const Definition *definition = context;
    const Catalog *catalog = &definition->catalog;
    Entries entries = {0};
    add(arena, &entries, "components", describe_schemas(arena, catalog, SCHEMA_COMPONENT));
    add(arena, &entries, "resources", describe_schemas(arena, catalog, SCHEMA_RESOURCE));
    add(arena, &entries, "events", describe_schemas(arena, catalog, SCHEMA_EVENT));
    add(arena, &entries, "prefabs", describe_prefabs(arena, definition));
    return values_map_of(entries.items, entries.count);
}

tess_status tess_types(tess_world *world, const tess_value **out)
{
    if (out) {
        *out = NULL;
    }
    if (!guard_allows(world, MAY_READ) || !out) {
        return guard_fail_access(world, out != NULL);
    }
    return values_hand_over(world, describe_scene, world->current.definition, out);
}
