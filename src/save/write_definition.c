/* Writes as much of the definition as a later reload will compare with: the types, and the
 * blueprints of the scene and of each prefab that has an instance. */
#include "save/sections.h"

typedef struct BodyWriter {
    Emitter *emitter;
    Memory *memory;
    IdMap numbers; /* From a blueprint's address to its position in `bodies`, from 1. */
} BodyWriter;

static void write_fields(Emitter *emitter, const Type *record, EmitStyle style);

/* Leaves the map open. */
static void write_type(Emitter *emitter, const Type *type)
{
    emit_map(emitter, EMIT_INLINE);
    emit_word_at(emitter, "type", KIND_NAMES[type->kind]);
    if (type->keys || type->kind == KIND_VARIANT) {
        emitter_needs_format(emitter, 2);
    }
    if (type->keys) {
        emit_word(emitter, "keys");
        write_type(emitter, type->keys);
        emit_map_end(emitter);
    }
    if (type->of) {
        emit_word(emitter, "of");
        write_type(emitter, type->of);
        emit_map_end(emitter);
    } else if (type->kind == KIND_VARIANT) {
        emit_word(emitter, "of");
        emit_map(emitter, EMIT_INLINE);
        for (uint32_t i = 0; i < type->count; i++) {
            emit_word(emitter, type->fields[i].name);
            write_fields(emitter, type->fields[i].type, EMIT_INLINE);
        }
        emit_map_end(emitter);
    } else if (type->kind == KIND_RECORD) {
        emit_word(emitter, "fields");
        write_fields(emitter, type, EMIT_INLINE);
    } else if (type->kind == KIND_ENUM) {
        emit_word(emitter, "values");
        emit_list(emitter, EMIT_INLINE);
        for (uint32_t i = 0; i < type->count; i++) {
            emit_string(emitter, type->values[i]);
        }
        emit_list_end(emitter);
    }
}

void sections_write_field(Emitter *emitter, const Field *field)
{
    emit_word(emitter, field->name);
    write_type(emitter, field->type);
    emit_word(emitter, "default");
    emit_literal(emitter, field->type, field->initial);
    emit_map_end(emitter);
}

static void write_fields(Emitter *emitter, const Type *record, EmitStyle style)
{
    emit_map(emitter, style);
    for (uint32_t i = 0; i < record->count; i++) {
        if (!record->fields[i].type->is_kind) {
            sections_write_field(emitter, &record->fields[i]);
        }
    }
    emit_map_end(emitter);
}

static void write_schemas(Emitter *emitter, const Catalog *catalog)
{
    static const char *const sections[SCHEMA_KIND_COUNT] = {"components", "resources", "events"};
    for (SchemaKind kind = 0; kind < SCHEMA_KIND_COUNT; kind++) {
        emit_word(emitter, sections[kind]);
        emit_map(emitter, EMIT_LINES);
        for (uint32_t i = 0; i < catalog->schemas[kind].count; i++) {
            emit_word(emitter, catalog->schemas[kind].items[i]->name);
            write_fields(emitter, &catalog->schemas[kind].items[i]->record, EMIT_LINES);
        }
        emit_map_end(emitter);
    }
}

static void write_components(Emitter *emitter, const Blueprint *blueprint)
{
    for (uint32_t i = 0; i < blueprint->component_count; i++) {
        const ComponentInit *component = &blueprint->components[i];
        emit_word(emitter, component->schema->name);
        if (component->copies > 0) {
            emit_list(emitter, EMIT_INLINE);
        }
        for (uint32_t copy = 1; copy == 1 || copy <= component->copies; copy++) {
            Container record = {.count = component->schema->record.count,
                                .items = (Value *)component_init_values(component, copy)};
            emit_literal(emitter, &component->schema->record, (Value){.container = &record});
        }
        if (component->copies > 0) {
            emit_list_end(emitter);
        }
    }
}

static void write_pins(Emitter *emitter, const Blueprint *blueprint)
{
    bool opened = false;
    for (uint32_t i = 0; i < blueprint->component_count; i++) {
        const ComponentInit *component = &blueprint->components[i];
        for (uint32_t j = 0; component->pinned && j < component->schema->record.count; j++) {
            if (component->pinned[j]) {
                emit_field_in_list(emitter, "written", &opened, component->schema, j);
            }
        }
    }
    if (opened) {
        emit_list_end(emitter);
    }
}

static void write_text_hash(Emitter *emitter, bool *opened, const Schema *schema, uint32_t field,
                            uint64_t hash)
{
    if (hash == 0) {
        return;
    }
    if (!*opened) {
        emitter_needs_format(emitter, 2);
        emit_word(emitter, "texts");
        emit_map(emitter, EMIT_INLINE);
        *opened = true;
    }
    if (schema) {
        emit_field_name(emitter, schema, field);
    } else {
        emit_word(emitter, "enabled");
    }
    emit_integer(emitter, (int64_t)hash);
}

static void write_texts(Emitter *emitter, const Blueprint *blueprint)
{
    bool opened = false;
    write_text_hash(emitter, &opened, NULL, 0, blueprint->enabled_text);
    for (uint32_t i = 0; i < blueprint->component_count; i++) {
        const ComponentInit *component = &blueprint->components[i];
        for (uint32_t j = 0; component->own_texts && j < component->schema->record.count; j++) {
            write_text_hash(emitter, &opened, component->schema, j, component->own_texts[j]);
        }
    }
    if (opened) {
        emit_map_end(emitter);
    }
}

static void write_enabled(Emitter *emitter, const Blueprint *blueprint)
{
    if (blueprint->disabled || blueprint->pins_enabled) {
        emitter_needs_format(emitter, 2);
        emit_bool_at(emitter, "enabled", !blueprint->disabled);
    }
    if (blueprint->pins_enabled) {
        emit_bool_at(emitter, "enabled_written", true);
    }
}

static uint32_t number_of(const BodyWriter *writer, const Blueprint *blueprint)
{
    return idmap_get(&writer->numbers, (uintptr_t)blueprint);
}

static void write_children(const BodyWriter *writer, const Blueprint *blueprint)
{
    Emitter *emitter = writer->emitter;
    emit_word(emitter, "children");
    emit_list(emitter, EMIT_LINES);
    for (uint32_t i = 0; i < blueprint->child_count; i++) {
        const ChildInit *child = &blueprint->children[i];
        emit_map(emitter, EMIT_INLINE);
        emit_string_at(emitter, "name", child->name);
        emit_integer_at(emitter, "body", number_of(writer, child->blueprint));
        if (child->numbered) {
            emit_integer_at(emitter, "count", child->count);
        }
        if (child->count_varies) {
            emitter_needs_format(emitter, 2);
            emit_bool_at(emitter, "count_varies", true);
        }
        emit_map_end(emitter);
    }
    emit_list_end(emitter);
}

static void write_body(BodyWriter *writer, const Blueprint *blueprint, EmitStyle style)
{
    Emitter *emitter = writer->emitter;
    emit_map(emitter, style);
    if (blueprint->prefab) {
        emit_word_at(emitter, "prefab", blueprint->prefab);
    }
    if (blueprint_alias(blueprint)) {
        emitter_needs_format(emitter, 2);
        emit_string_at(emitter, "alias", blueprint_alias(blueprint));
    }
    write_enabled(emitter, blueprint);
    write_components(emitter, blueprint);
    write_pins(emitter, blueprint);
    write_texts(emitter, blueprint);
    if (blueprint->child_count > 0) {
        write_children(writer, blueprint);
    }
    emit_map_end(emitter);
}

static void list_body(BodyWriter *writer, const Blueprint *blueprint);

static void list_children(BodyWriter *writer, const Blueprint *blueprint)
{
    for (uint32_t i = 0; i < blueprint->child_count; i++) {
        list_body(writer, blueprint->children[i].blueprint);
    }
}

/* Children come first, so a body only ever refers back. */
static void list_body(BodyWriter *writer, const Blueprint *blueprint)
{
    if (writer->emitter->failed || number_of(writer, blueprint) != 0) {
        return;
    }
    list_children(writer, blueprint);
    write_body(writer, blueprint, EMIT_INLINE);
    if (!idmap_put(&writer->numbers, writer->memory, (uintptr_t)blueprint,
                   writer->numbers.count + 1)) {
        writer->emitter->failed = true;
    }
}

/* Which of the origins are those of prefabs with something alive that came from them. */
static bool *find_used_prefabs(const Instance *instance)
{
    bool *used = mem_zeroed(instance->memory, instance->origins.count, sizeof(bool));
    if (used) {
        BITSET_EACH (slot, &instance->ecs.store.entities.alive) {
            for (uint32_t at = instance->spawn_records[slot].origin; !used[at];
                 at = instance->origins.items[at].parent) {
                used[at] = true;
            }
        }
        used[ORIGIN_NONE] = false;
    }
    return used;
}

void sections_write_definition(Emitter *emitter, const Instance *instance)
{
    const Definition *definition = instance->definition;
    BodyWriter writer = {.emitter = emitter, .memory = instance->memory};
    bool *used = find_used_prefabs(instance);
    emitter->failed |= !used;
    write_schemas(emitter, &definition->catalog);
    emit_word(emitter, "bodies");
    emit_list(emitter, EMIT_LINES);
    for (uint32_t i = 0; used && i < definition->prefabs.count; i++) {
        if (used[instance->prefab_origins[i]]) {
            list_body(&writer, definition->prefabs.items[i]->blueprint);
        }
    }
    list_children(&writer, definition->scene);
    emit_list_end(emitter);
    emit_word(emitter, "prefabs");
    emit_map(emitter, EMIT_INLINE);
    for (uint32_t i = 0; used && i < definition->prefabs.count; i++) {
        const Prefab *prefab = definition->prefabs.items[i];
        if (used[instance->prefab_origins[i]]) {
            emit_integer_at(emitter, prefab->name, number_of(&writer, prefab->blueprint));
        }
    }
    emit_map_end(emitter);
    emit_word(emitter, "root");
    write_body(&writer, definition->scene, EMIT_LINES);
    idmap_free(&writer.numbers);
    mem_free(used);
}
