/* What a system's `changed` remembers, both ways. Most entities are as it remembers them, so only
 * the others' values are written. */
#include "save/sections.h"

static void write_remembered(Emitter *emitter, const WatchedComponent *component, uint32_t slot)
{
    const Schema *schema = component->pool->schema;
    emit_word(emitter, schema->name);
    if (!bitset_has(&component->had, slot)) {
        emit_word(emitter, "null");
        return;
    }
    emit_map(emitter, EMIT_INLINE);
    for (uint32_t i = 0; i < component->fields.count; i++) {
        const WatchedField *field = &component->fields.items[i];
        emit_word(emitter, schema->record.fields[field->field].name);
        emit_value(emitter, field->values.type, column_get(&field->values, slot));
    }
    emit_map_end(emitter);
}

static void write_differences(Emitter *emitter, const ChangeFilter *filter, uint32_t slot)
{
    bool opened = false;
    for (uint32_t i = 0; i < filter->components.count; i++) {
        const WatchedComponent *component = &filter->components.items[i];
        if (!change_filter_differs(filter, component, slot)) {
            continue;
        }
        if (!opened) {
            emit_map(emitter, EMIT_INLINE);
            emit_integer_at(emitter, "id", (int64_t)store_entity(emitter->store, slot));
            opened = true;
        }
        write_remembered(emitter, component, slot);
    }
    if (opened) {
        emit_map_end(emitter);
    }
}

void sections_write_filter(Emitter *emitter, const ChangeFilter *filter)
{
    emitter_needs_format(emitter, 2);
    bool opened = false;
    for (uint32_t i = 0; i < filter->components.count; i++) {
        const WatchedComponent *component = &filter->components.items[i];
        const Schema *schema = component->pool->schema;
        if (component->fields.count == schema->record.count) {
            emit_field_in_list(emitter, "changed", &opened, schema, NOT_FOUND);
            continue;
        }
        for (uint32_t j = 0; j < component->fields.count; j++) {
            emit_field_in_list(emitter, "changed", &opened, schema,
                               component->fields.items[j].field);
        }
    }
    emit_list_end(emitter);
    emit_word(emitter, "visited");
    emit_list(emitter, EMIT_INLINE);
    BITSET_EACH (slot, &filter->known) {
        if (change_filter_may_match(filter, slot)) {
            emit_integer(emitter, (int64_t)store_entity(emitter->store, slot));
        }
    }
    emit_list_end(emitter);
    emit_word(emitter, "visited_as");
    emit_list(emitter, EMIT_LINES);
    BITSET_EACH (slot, &filter->known) {
        if (change_filter_may_match(filter, slot)) {
            write_differences(emitter, filter, slot);
        }
    }
    emit_list_end(emitter);
}

FieldRefList sections_read_watched(SaveReader *save, const Node *system)
{
    FieldRefList watched = {0};
    NodeSpan names = save_reader_items(save, system, "changed");
    for (uint32_t i = 0; i < names.count; i++) {
        const Node *name = &names.items[i];
        bool is_field = strchr(save_reader_word(save, name), '.') != NULL;
        FieldRef ref = {.field = NOT_FOUND};
        ref.schema =
            save_reader_field_name(save, SCHEMA_COMPONENT, name, is_field ? &ref.field : NULL);
        ARENA_PUSH(save->reader.arena, watched, ref);
    }
    return watched;
}

static void read_remembered(SaveReader *save, const Node *key, const ChangeFilter *filter,
                            uint32_t slot)
{
    const Schema *schema = save_reader_schema(save, SCHEMA_COMPONENT, key);
    if (!schema) {
        return;
    }
    WatchedComponent *component = change_filter_find_component(filter, schema);
    if (!component) {
        save_reader_fail(save, key->place, "this system's 'changed' doesn't list %s", schema->name);
    }
    if (node_is_null(node_value_of(key))) {
        bitset_remove(&component->had, slot);
        return;
    }
    bitset_add(&component->had, slot);
    Value record = sections_read_record(save, schema, key);
    for (uint32_t i = 0; i < component->fields.count; i++) {
        const WatchedField *field = &component->fields.items[i];
        change_filter_put(field, slot,
                          value_retain(field->values.type, record.container->items[field->field]));
    }
    value_release(&schema->record, record);
}

void sections_read_filter(SaveReader *save, const Node *system, ChangeFilter *filter)
{
    static const char *const keys[] = {"id"};
    NodeSpan visited = save_reader_items(save, system, "visited");
    if (visited.count > 0 && !change_filter_is_used(filter)) {
        save_reader_fail(save, system->place, "'changed' is missing here");
    }
    for (uint32_t i = 0; i < visited.count; i++) {
        uint32_t slot = sections_read_living(save, &visited.items[i]);
        arena_require(&save->scratch, change_filter_reserve(filter, slot));
        change_filter_remember(filter, slot);
        arena_require(&save->scratch, !filter->out_of_memory);
    }
    NodeSpan maps = save_reader_items(save, system, "visited_as");
    for (uint32_t at = 0; at < maps.count; at++) {
        const Node *map = &maps.items[at];
        save_reader_allow_keys(save, map, true, keys, COUNT_OF(keys));
        const Node *id = save_reader_get(save, map, "id", NODE_SCALAR);
        uint32_t slot = sections_read_living(save, id);
        if (!bitset_has(&filter->known, slot)) {
            save_reader_fail(save, id->place, "this id isn't in 'visited'");
        }
        for (uint32_t i = 0; i < map->count; i++) {
            read_remembered(save, node_key(map, i), filter, slot);
        }
    }
}
