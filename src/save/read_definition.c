/* Rebuilds the definition that a save was running against, as far as a reload looks at it. Its
 * places point at a source that is gone once the save is read, and nothing reports at them. */
#include "save/reader.h"

#include <string.h>

typedef ARRAY(const Blueprint *) BlueprintList;

static void read_schemas(SaveReader *save, SchemaKind kind, const char *section)
{
    const Node *map = save_section(save, section, NODE_MAP);
    for (uint32_t i = 0; i < map->count; i++) {
        Schema *schema = declare_schema(&save->reader, kind, node_key(map, i));
        save_check(save);
        read_schema(&save->reader, schema, node_value(map, i));
    }
    save_check(save);
}

static ComponentInit read_part(SaveReader *save, const Schema *schema, const Node *key)
{
    const Node *list = key + 1;
    if (list->kind != NODE_LIST || list->count == 0) {
        return (ComponentInit){.schema = schema,
                               .values = save_record(save, schema, key).container->items};
    }
    uint32_t width = schema->record.count;
    Value *values = ARENA_NEW(save->reader.arena, Value, (size_t)list->count * width);
    for (uint32_t i = 0; i < list->count; i++) {
        const Node pair[] = {*key, list->items[i]};
        memcpy(values + (size_t)i * width, save_record(save, schema, pair).container->items,
               width * sizeof(Value));
    }
    return (ComponentInit){.schema = schema, .values = values, .copies = list->count};
}

static void read_parts(SaveReader *save, SchemaKind kind, const Node *map, Blueprint *blueprint)
{
    Arena *arena = save->reader.arena;
    ComponentInit *parts = ARENA_NEW(arena, ComponentInit, map->count);
    blueprint->parts = parts;
    for (uint32_t i = 0; i < map->count; i++) {
        const Schema *schema = save_part(save, kind, node_key(map, i));
        if (schema) {
            parts[blueprint->part_count++] = read_part(save, schema, node_key(map, i));
        }
    }
    NodeSpan written = save_items(save, map, "written");
    for (uint32_t i = 0; i < written.count; i++) {
        uint32_t field;
        ComponentInit *part = (ComponentInit *)blueprint_find_part(
            blueprint, save_field_name(save, kind, &written.items[i], &field));
        if (!part) {
            save_refuse(save, written.items[i].place, "this body has no such component");
        }
        bool *pinned = part->pinned ? (bool *)part->pinned
                                    : ARENA_NEW(arena, bool, part->schema->record.count);
        pinned[field] = true;
        part->pinned = pinned;
    }
}

static const Blueprint *numbered_body(SaveReader *save, const BlueprintList *bodies,
                                      const Node *number)
{
    return bodies->items[save_integer(save, number, 1, bodies->count) - 1];
}

static ChildInit read_member(SaveReader *save, const BlueprintList *bodies, const Node *map)
{
    static const char *const keys[] = {"name", "body", "count"};
    save_allow_keys(save, map, false, keys, COUNT_OF(keys));
    const Node *count = node_get(map, "count");
    return (ChildInit){.name = save_word(save, save_get(save, map, "name", NODE_SCALAR)),
                       .blueprint =
                           numbered_body(save, bodies, save_get(save, map, "body", NODE_SCALAR)),
                       .count = count ? (uint32_t)save_integer(save, count, 0, MAX_ENTITIES) : 1,
                       .numbered = count != NULL};
}

static const Blueprint *read_blueprint(SaveReader *save, const BlueprintList *bodies,
                                       SchemaKind kind, const Node *map)
{
    static const char *const keys[] = {"prefab", "written", "children"};
    save_allow_keys(save, map, true, keys, COUNT_OF(keys));
    Blueprint *blueprint = ARENA_NEW(save->reader.arena, Blueprint, 1);
    const Node *prefab = node_get(map, "prefab");
    blueprint->prefab = prefab ? save_word(save, prefab) : NULL;
    read_parts(save, kind, map, blueprint);
    NodeSpan children = save_items(save, map, "children");
    ChildInit *members = ARENA_NEW(save->reader.arena, ChildInit, children.count);
    for (uint32_t i = 0; i < children.count; i++) {
        members[i] = read_member(save, bodies, &children.items[i]);
    }
    blueprint->members = members;
    blueprint->member_count = children.count;
    blueprint_finish(blueprint, save->reader.arena);
    if (blueprint->size > MAX_ENTITIES + 1 || blueprint->depth > MAX_CHILD_DEPTH + 1) {
        save_refuse(save, map->place,
                    "this body has more children, or deeper ones, than any scene can");
    }
    return blueprint;
}

static void read_prefabs(SaveReader *save, const BlueprintList *bodies)
{
    Definition *definition = save->saved->definition;
    const Node *map = save_section(save, "prefabs", NODE_MAP);
    for (uint32_t i = 0; i < map->count; i++) {
        Prefab *prefab = ARENA_NEW(&definition->arena, Prefab, 1);
        *prefab = (Prefab){.name = save_word(save, node_key(map, i)),
                           .index = i,
                           .blueprint = numbered_body(save, bodies, node_value(map, i))};
        names_add(&definition->prefab_names, &definition->arena, prefab->name, strlen(prefab->name),
                  prefab);
        ARENA_PUSH(&definition->arena, definition->prefabs, prefab);
    }
}

void save_read_baselines(SaveReader *save)
{
    Definition *definition = save->saved->definition;
    read_schemas(save, SCHEMA_COMPONENT, "components");
    read_schemas(save, SCHEMA_RESOURCE, "resources");
    read_schemas(save, SCHEMA_EVENT, "events");
    BlueprintList bodies = {0};
    const Node *list = save_section(save, "bodies", NODE_LIST);
    for (uint32_t i = 0; i < list->count; i++) {
        const Blueprint *body = read_blueprint(save, &bodies, SCHEMA_COMPONENT, &list->items[i]);
        ARENA_PUSH(&definition->arena, bodies, body);
    }
    read_prefabs(save, &bodies);
    const Node *root = save_section(save, "root", NODE_MAP);
    definition->scene = read_blueprint(save, &bodies, SCHEMA_RESOURCE, root);
    if (definition->scene->part_count != definition->catalog.schemas[SCHEMA_RESOURCE].count) {
        save_refuse(save, root->place, "a resource is missing here");
    }
}
