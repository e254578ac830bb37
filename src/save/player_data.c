#include "save/player_data.h"

#include "base/lua_text.h"
#include "save/sections.h"

#include <string.h>

enum {
    PLAYER_FORMAT = 1
};

void player_value_release(const PlayerValue *value)
{
    value_release(value->field->type, value->value);
    definition_free(value->definition);
}

void player_data_clear(PlayerData *data)
{
    for (uint32_t i = 0; i < data->values.count; i++) {
        player_value_release(&data->values.items[i]);
    }
    mem_free(data->values.items);
    string_release(data->bindings);
    *data = (PlayerData){0};
}

PlayerValue *player_data_find(const PlayerData *data, const char *resource, const char *field)
{
    for (uint32_t i = 0; i < data->values.count; i++) {
        PlayerValue *value = &data->values.items[i];
        if (strcmp(value->resource, resource) == 0 && strcmp(value->field->name, field) == 0) {
            return value;
        }
    }
    return NULL;
}

static bool is_among(const char *resource, const char *only)
{
    return !only || strcmp(resource, only) == 0;
}

static bool is_written(const PlayerValue *value, const char *only)
{
    return value->is_chosen && is_among(value->resource, only);
}

static void write_resource(Emitter *emitter, const PlayerData *data, const char *resource,
                           bool declares)
{
    emit_word(emitter, resource);
    emit_map(emitter, EMIT_LINES);
    for (uint32_t i = 0; i < data->values.count; i++) {
        const PlayerValue *value = &data->values.items[i];
        if (is_written(value, resource) && declares) {
            sections_write_field(emitter, value->field);
        } else if (is_written(value, resource)) {
            emit_word(emitter, value->field->name);
            emit_value(emitter, value->field->type, value->value);
        }
    }
    emit_map_end(emitter);
}

static void write_resources(Emitter *emitter, const PlayerData *data, const char *only,
                            bool declares)
{
    emit_word(emitter, declares ? "resources" : "world");
    emit_map(emitter, EMIT_LINES);
    for (uint32_t i = 0; i < data->values.count; i++) {
        const PlayerValue *value = &data->values.items[i];
        const PlayerValue *first = data->values.items;
        while (first < value && !is_written(first, value->resource)) {
            first++;
        }
        if (first == value && is_written(value, only)) {
            write_resource(emitter, data, value->resource, declares);
        }
    }
    emit_map_end(emitter);
}

static void write_bindings(Emitter *emitter, const char *at)
{
    emit_word(emitter, "bindings");
    emit_map(emitter, EMIT_LINES);
    for (; *at; at++) {
        size_t length = strcspn(at, " \n");
        emit_bytes(emitter, at, length);
        emit_list(emitter, EMIT_INLINE);
        for (at += length; *at == ' '; at += length) {
            length = strcspn(++at, " \n");
            emit_bytes(emitter, at, length);
        }
        emit_list_end(emitter);
    }
    emit_map_end(emitter);
}

void player_data_write(const PlayerData *data, const char *only, Buffer *text)
{
    const Store no_entities = {.memory = text->memory};
    Emitter emitter;
    emitter_open(&emitter, &no_entities, NULL, text);
    emit_map(&emitter, EMIT_LINES);
    emit_integer_at(&emitter, "format", PLAYER_FORMAT);
    emit_word_at(&emitter, "tessera", "player");
    write_resources(&emitter, data, only, true);
    write_resources(&emitter, data, only, false);
    write_bindings(&emitter, is_among(PLAYER_BINDINGS, only) ? string_bytes(data->bindings) : "");
    emit_bool_at(&emitter, "complete", true);
    emit_map_end(&emitter);
    text->failed |= !emitter_close(&emitter);
}

/* What a text holds, as literals in the arena of `saved`. The reader is given that member. */
typedef struct Reading {
    SavedWorld saved;
    Value *records; /* By resource. */
    const Node *bindings;
} Reading;

static void check_name(SaveReader *save, const Node *name)
{
    if (strspn(save_reader_word(save, name), LUA_NAME_CHARACTERS) != name->count ||
        name->count == 0) {
        save_reader_fail(save, name->place, "this is no action's or key's name");
    }
}

static void read_heading(SaveReader *save)
{
    if (!strstr(save->source.text, "complete: true")) {
        save_reader_fail(save, (SourceLoc){&save->source, 0, 0},
                         "its last line should be 'complete: true'");
    }
    yaml_enter(save->parser, NODE_MAP);
    save_reader_check(save);
    const Node *format = save_reader_section(save, "format", NODE_SCALAR);
    if (save_reader_integer(save, format, 1, INT64_MAX) > PLAYER_FORMAT) {
        save_reader_fail(save, format->place, "a later version of Tessera wrote this");
    }
    const Node *kind = save_reader_section(save, "tessera", NODE_SCALAR);
    if (!node_is(kind, "player")) {
        save_reader_fail(save, kind->place, "this isn't a player's data");
    }
}

static void read_sections(SaveReader *save)
{
    Reading *reading = (Reading *)save->saved;
    const Catalog *catalog = &save->saved->definition->catalog;
    read_heading(save);
    sections_read_schemas(save, SCHEMA_RESOURCE, "resources");
    const Node *world = save_reader_section(save, "world", NODE_MAP);
    save_reader_allow_keys(save, world, true, NULL, 0);
    if (world->count != catalog->schemas[SCHEMA_RESOURCE].count) {
        save_reader_fail(save, world->place, "this must have each of the 'resources' above");
    }
    reading->records = ARENA_NEW(save->reader.arena, Value, world->count);
    for (uint32_t i = 0; i < world->count; i++) {
        const Schema *schema = save_reader_schema(save, SCHEMA_RESOURCE, node_key(world, i));
        reading->records[schema->index] = save_reader_record(save, schema, node_key(world, i));
    }
    reading->bindings = save_reader_section(save, "bindings", NODE_MAP);
    for (uint32_t i = 0; i < reading->bindings->count; i++) {
        check_name(save, node_key(reading->bindings, i));
        const Node *keys = save_reader_expect(save, node_value(reading->bindings, i), NODE_LIST);
        for (uint32_t j = 0; j < keys->count; j++) {
            check_name(save, &keys->items[j]);
        }
    }
    save_reader_section(save, "complete", NODE_SCALAR);
}

static bool take_values(PlayerData *data, Definition *definition, const Schema *schema,
                        Value record)
{
    Memory *memory = definition->arena.memory;
    for (uint32_t i = 0; i < schema->record.count; i++) {
        PlayerValue value = {
            .resource = schema->name, .field = &schema->record.fields[i], .is_chosen = true};
        if (!ARRAY_RESERVE(memory, data->values, data->values.count + 1) ||
            !literal_instantiate(memory, value.field->type, record.container->items[i], NULL,
                                 &value.value)) {
            return false;
        }
        value.definition = definition_retain(definition);
        data->values.items[data->values.count++] = value;
    }
    return true;
}

static bool take_bindings(PlayerData *data, Memory *memory, const Node *map)
{
    Buffer lines = {.memory = memory};
    for (uint32_t i = 0; i < map->count; i++) {
        buffer_add(&lines, node_key(map, i)->text);
        for (uint32_t j = 0; j < node_value(map, i)->count; j++) {
            buffer_format(&lines, " %s", node_value(map, i)->items[j].text);
        }
        buffer_add(&lines, "\n");
    }
    string_release(data->bindings);
    data->bindings = NULL;
    bool taken = !lines.failed && string_create(memory, lines.bytes, lines.length, &data->bindings);
    buffer_free(&lines);
    return taken;
}

static bool take(PlayerData *data, const char *only, const Reading *reading)
{
    Definition *definition = reading->saved.definition;
    for (uint32_t i = 0; i < definition->catalog.schemas[SCHEMA_RESOURCE].count; i++) {
        const Schema *schema = definition->catalog.schemas[SCHEMA_RESOURCE].items[i];
        if (is_among(schema->name, only) &&
            !take_values(data, definition, schema, reading->records[i])) {
            return false;
        }
    }
    return !is_among(PLAYER_BINDINGS, only) ||
           take_bindings(data, definition->arena.memory, reading->bindings);
}

bool player_data_read(PlayerData *data, const char *only, const char *path, const Buffer *text,
                      Diagnostics *diagnostics)
{
    Reading reading = {.saved.definition = definition_create(text->memory)};
    if (!reading.saved.definition) {
        return diag_out_of_memory(diagnostics);
    }
    bool was_read =
        save_reader_run(text->memory, path, text, read_sections, NULL, &reading.saved, diagnostics);
    if (was_read && !take(data, only, &reading)) {
        was_read = diag_out_of_memory(diagnostics);
    }
    saved_world_free(&reading.saved);
    return was_read;
}
