/* Rebuilds the definition that a save was running against, as far as a reload looks at it. Its
 * places point at a source that is gone once the save is read, and nothing reports at them. */
#include "save/sections.h"
#include "scene/read/schema.h"

#include <string.h>

typedef ARRAY(const Blueprint *) BlueprintList;

void sections_read_schemas(SaveReader *save, SchemaKind kind, const char *section)
{
    const Node *map = save_reader_section(save, section, NODE_MAP);
    for (uint32_t i = 0; i < map->count; i++) {
        Schema *schema = schema_declare(&save->reader, kind, node_key(map, i));
        save_reader_check(save);
        schema_read(&save->reader, schema, node_value(map, i));
    }
    save_reader_check(save);
}

static ComponentInit read_component(SaveReader *save, const Schema *schema, const Node *key)
{
    const Node *list = node_value_of(key);
    if (list->kind != NODE_LIST || list->count == 0) {
        return (ComponentInit){.schema = schema,
                               .values = save_reader_record(save, schema, key).container->items};
    }
    uint32_t width = schema->record.count;
    Value *values = ARENA_NEW(save->reader.arena, Value, (size_t)list->count * width);
    for (uint32_t i = 0; i < list->count; i++) {
        const Node pair[] = {*key, list->items[i]};
        memcpy(values + (size_t)i * width, save_reader_record(save, schema, pair).container->items,
               width * sizeof(Value));
    }
    return (ComponentInit){.schema = schema, .values = values, .copies = list->count};
}

/* Reads Health.hp. */
static ComponentInit *component_named(SaveReader *save, SchemaKind kind, const Node *name,
                                      const Blueprint *blueprint, uint32_t *field)
{
    const ComponentInit *component =
        blueprint_find_component(blueprint, save_reader_field_name(save, kind, name, field));
    if (!component) {
        save_reader_fail(save, name->place, "this body has no such component");
    }
    return (ComponentInit *)component;
}

static void read_components(SaveReader *save, SchemaKind kind, const Node *map,
                            Blueprint *blueprint)
{
    Arena *arena = save->reader.arena;
    ComponentInit *components = ARENA_NEW(arena, ComponentInit, map->count);
    blueprint->components = components;
    for (uint32_t i = 0; i < map->count; i++) {
        const Schema *schema = save_reader_schema(save, kind, node_key(map, i));
        if (schema) {
            components[blueprint->component_count++] =
                read_component(save, schema, node_key(map, i));
        }
    }
    NodeSpan written = save_reader_items(save, map, "written");
    for (uint32_t i = 0; i < written.count; i++) {
        uint32_t field;
        ComponentInit *component =
            component_named(save, kind, &written.items[i], blueprint, &field);
        if (!component->pinned) {
            component->pinned = ARENA_NEW(arena, bool, component->schema->record.count);
        }
        ((bool *)component->pinned)[field] = true;
    }
}

/* `map` may be NULL. */
static void read_texts(SaveReader *save, SchemaKind kind, const Node *map, Blueprint *blueprint)
{
    for (uint32_t i = 0; map && i < save_reader_expect(save, map, NODE_MAP)->count; i++) {
        const Node *key = node_key(map, i);
        uint64_t hash =
            (uint64_t)save_reader_integer(save, node_value_of(key), INT64_MIN, INT64_MAX);
        if (node_is(key, "enabled")) {
            blueprint->enabled_text = hash;
            continue;
        }
        uint32_t field;
        ComponentInit *component = component_named(save, kind, key, blueprint, &field);
        if (!component->own_texts) {
            component->own_texts =
                ARENA_NEW(save->reader.arena, uint64_t, component->schema->record.count);
        }
        ((uint64_t *)component->own_texts)[field] = hash;
    }
}

static const Blueprint *numbered_body(SaveReader *save, const BlueprintList *bodies,
                                      const Node *number)
{
    return bodies->items[save_reader_integer(save, number, 1, bodies->count) - 1];
}

static ChildInit read_child(SaveReader *save, const BlueprintList *bodies, const Node *map)
{
    static const char *const keys[] = {"name", "body", "count", "count_varies"};
    save_reader_allow_keys(save, map, false, keys, COUNT_OF(keys));
    const Node *count = node_get(map, "count");
    ChildInit child = {.count = 1, .numbered = count != NULL};
    child.name = save_reader_word(save, save_reader_get(save, map, "name", NODE_SCALAR));
    child.blueprint = numbered_body(save, bodies, save_reader_get(save, map, "body", NODE_SCALAR));
    if (count) {
        child.count = (uint32_t)save_reader_integer(save, count, 0, MAX_ENTITIES);
    }
    child.count_varies =
        node_get(map, "count_varies") && save_reader_bool(save, map, "count_varies");
    return child;
}

static const Blueprint *read_blueprint(SaveReader *save, const BlueprintList *bodies,
                                       SchemaKind kind, const Node *map)
{
    static const char *const keys[] = {"prefab",          "written", "children", "enabled",
                                       "enabled_written", "texts",   "alias"};
    save_reader_allow_keys(save, map, true, keys, COUNT_OF(keys));
    Blueprint *blueprint = ARENA_NEW(save->reader.arena, Blueprint, 1);
    const Node *prefab = node_get(map, "prefab");
    if (prefab) {
        blueprint->prefab = save_reader_word(save, prefab);
    }
    const Node *alias = node_get(map, "alias");
    if (alias) {
        const Import import = {NULL, save_reader_word(save, alias), true};
        blueprint->import = arena_duplicate(save->reader.arena, &import, 1, sizeof import);
    }
    blueprint->disabled = node_get(map, "enabled") && !save_reader_bool(save, map, "enabled");
    blueprint->pins_enabled =
        node_get(map, "enabled_written") && save_reader_bool(save, map, "enabled_written");
    read_components(save, kind, map, blueprint);
    read_texts(save, kind, node_get(map, "texts"), blueprint);
    NodeSpan nodes = save_reader_items(save, map, "children");
    ChildInit *children = ARENA_NEW(save->reader.arena, ChildInit, nodes.count);
    for (uint32_t i = 0; i < nodes.count; i++) {
        children[i] = read_child(save, bodies, &nodes.items[i]);
    }
    blueprint->children = children;
    blueprint->child_count = nodes.count;
    blueprint_finish(blueprint, save->reader.arena);
    if (blueprint->size > MAX_ENTITIES + 1 || blueprint->depth > MAX_CHILD_DEPTH + 1) {
        save_reader_fail(save, map->place,
                         "this body has more children, or deeper ones, than any scene can");
    }
    return blueprint;
}

static void read_prefabs(SaveReader *save, const BlueprintList *bodies)
{
    Definition *definition = save->saved->definition;
    const Node *map = save_reader_section(save, "prefabs", NODE_MAP);
    for (uint32_t i = 0; i < map->count; i++) {
        Prefab *prefab = ARENA_NEW(&definition->arena, Prefab, 1);
        *prefab = (Prefab){.name = save_reader_word(save, node_key(map, i)),
                           .index = i,
                           .blueprint = numbered_body(save, bodies, node_value(map, i))};
        names_add(&definition->prefab_names, &definition->arena, prefab->name, strlen(prefab->name),
                  prefab);
        ARENA_PUSH(&definition->arena, definition->prefabs, prefab);
    }
}

void sections_read_definition(SaveReader *save)
{
    Definition *definition = save->saved->definition;
    sections_read_schemas(save, SCHEMA_COMPONENT, "components");
    sections_read_schemas(save, SCHEMA_RESOURCE, "resources");
    sections_read_schemas(save, SCHEMA_EVENT, "events");
    BlueprintList bodies = {0};
    const Node *list = save_reader_section(save, "bodies", NODE_LIST);
    for (uint32_t i = 0; i < list->count; i++) {
        const Blueprint *body = read_blueprint(save, &bodies, SCHEMA_COMPONENT, &list->items[i]);
        ARENA_PUSH(&definition->arena, bodies, body);
    }
    read_prefabs(save, &bodies);
    const Node *root = save_reader_section(save, "root", NODE_MAP);
    definition->scene = read_blueprint(save, &bodies, SCHEMA_RESOURCE, root);
    if (definition->scene->component_count != definition->catalog.schemas[SCHEMA_RESOURCE].count) {
        save_reader_fail(save, root->place, "a resource is missing here");
    }
}
