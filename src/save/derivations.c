/* An entity's derivation: the keys `luck`, `copies`, `with` and `derived`. */
#include "instance/derive.h"
#include "instance/origins.h"
#include "save/sections.h"
#include "scene/formulas/constants.h"
#include "scene/formulas/convert.h"
#include "types/scalar.h"

/* With a point, so that it reads back as a float. */
static void write_real(Emitter *emitter, double real)
{
    char scratch[SCALAR_TEXT_SIZE];
    size_t length;
    const char *text =
        scalar_format(&(Type){.kind = KIND_FLOAT}, (Value){.real = real}, scratch, &length);
    buffer_clear(&emitter->scratch);
    buffer_format(&emitter->scratch, "%s%s", text, strpbrk(text, ".e") ? "" : ".0");
    emitter->failed |= emitter->scratch.failed;
    emit_word(emitter, buffer_string(&emitter->scratch));
}

static void write_datum(Emitter *emitter, Datum datum)
{
    if (datum.kind == DATUM_NIL) {
        emit_word(emitter, "null");
    } else if (datum.kind == DATUM_BOOL) {
        emit_word(emitter, datum.integer ? "true" : "false");
    } else if (datum.kind == DATUM_INTEGER) {
        emit_integer(emitter, datum.integer);
    } else if (datum.kind == DATUM_REAL) {
        write_real(emitter, datum.real);
    } else if (datum_is_text(datum)) {
        emit_bytes(emitter, datum.text, datum.count);
    } else if (datum.kind == DATUM_LIST) {
        emit_list(emitter, EMIT_INLINE);
        for (uint32_t i = 0; i < datum.count; i++) {
            write_datum(emitter, datum.items[i]);
        }
        emit_list_end(emitter);
    } else {
        emit_map(emitter, EMIT_INLINE);
        for (size_t i = 0; i < (size_t)datum.count * 2; i++) {
            write_datum(emitter, datum.items[i]);
        }
        emit_map_end(emitter);
    }
}

static void write_datum_at(Emitter *emitter, const char *key, Datum map)
{
    if (map.count > 0) {
        emit_word(emitter, key);
        write_datum(emitter, map);
    }
}

static void write_births(Emitter *emitter, const Derivation *derivation)
{
    emit_word(emitter, "luck");
    emit_list(emitter, EMIT_INLINE);
    for (uint32_t i = 0; i < derivation->depth; i++) {
        emit_integer(emitter, (int64_t)derivation->births[i].luck);
    }
    emit_list_end(emitter);
    if (derivation->depth > 1) {
        emit_word(emitter, "copies");
        emit_list(emitter, EMIT_INLINE);
        for (uint32_t i = 0; i + 1 < derivation->depth; i++) {
            emit_integer(emitter, derivation->births[i].copy);
        }
        emit_list_end(emitter);
    }
}

static SchemaKind kind_of_slot(uint32_t slot)
{
    return slot == RESOURCE_SLOT ? SCHEMA_RESOURCE : SCHEMA_COMPONENT;
}

/* A derivation still has the defaults of a component that a script has added and then removed. */
static bool is_in_use(const Instance *instance, uint32_t slot, const Schema *schema)
{
    return pool_has(store_pool(&instance->ecs.store, schema), slot) ||
           blueprint_find_component(instance_origin(instance, slot)->blueprint, schema);
}

static void write_results(Emitter *emitter, const Instance *instance, uint32_t slot,
                          const Derivation *derivation)
{
    const Catalog *catalog = &instance->definition->catalog;
    emit_word(emitter, "derived");
    emit_map(emitter, EMIT_INLINE);
    write_datum_at(emitter, "params", derivation->params);
    if (derivation->count != 1) {
        emit_integer_at(emitter, "count", derivation->count);
    }
    if (derivation->disabled) {
        emit_bool_at(emitter, "enabled", false);
    }
    if (derivation->child_count > 0) {
        emit_word(emitter, "counts");
        emit_list(emitter, EMIT_INLINE);
        for (uint32_t i = 0; i < derivation->child_count; i++) {
            emit_integer(emitter, derivation->child_counts[i]);
        }
        emit_list_end(emitter);
    }
    for (uint32_t i = 0; i < derivation->field_count; i++) {
        const DerivedField *field = &derivation->fields[i];
        const Schema *schema = catalog->schemas[kind_of_slot(slot)].items[field->schema];
        if (is_in_use(instance, slot, schema)) {
            emit_field_name(emitter, schema, field->field);
            write_datum(emitter, field->value);
        }
    }
    emit_map_end(emitter);
}

void sections_write_derivation(Emitter *emitter, const Instance *instance, uint32_t slot)
{
    const Derivation *derivation = instance_derivation(instance, slot);
    if (!derivation) {
        return;
    }
    emitter_needs_format(emitter, 2);
    if (derivation->depth > 0) {
        write_births(emitter, derivation);
    }
    write_datum_at(emitter, "with", derivation->with);
    /* The rest is what the files said, which is no part of a hash. */
    if (emitter->yaml) {
        write_results(emitter, instance, slot, derivation);
    }
}

static Datum read_datum_at(SaveReader *save, const Node *map, const char *key)
{
    const Node *node = node_get(map, key);
    return node ? constants_read_value(&save->reader, save_reader_expect(save, node, NODE_MAP))
                : (Datum){0};
}

static void read_births(SaveReader *save, const Node *map, uint32_t slot, Derivation *parts)
{
    const Instance *instance = save->saved->instance;
    SpawnRecord spawned = instance->spawn_records[slot];
    NodeSpan luck = save_reader_items(save, map, "luck");
    NodeSpan copies = save_reader_items(save, map, "copies");
    parts->depth = origin_depth(instance, spawned.origin);
    if (luck.count != parts->depth || copies.count + (luck.count > 0) != parts->depth) {
        save_reader_fail(
            save, map->place,
            "'luck' needs a number for each name in 'from', and 'copies' for all but the last");
    }
    Birth *births = ARENA_NEW(save->reader.arena, Birth, parts->depth);
    for (uint32_t i = 0; i < parts->depth; i++) {
        births[i].luck = (uint64_t)save_reader_integer(save, &luck.items[i], INT64_MIN, INT64_MAX);
        births[i].copy = i < copies.count ? (uint32_t)save_reader_integer(save, &copies.items[i], 1,
                                                                          MAX_ENTITIES)
                                          : spawned.copy;
    }
    parts->births = births;
}

static void read_counts(SaveReader *save, const Node *map, Derivation *parts)
{
    const Node *count = node_get(map, "count");
    NodeSpan nodes = save_reader_items(save, map, "counts");
    uint32_t *counts = ARENA_NEW(save->reader.arena, uint32_t, nodes.count);
    for (uint32_t i = 0; i < nodes.count; i++) {
        counts[i] = (uint32_t)save_reader_integer(save, &nodes.items[i], 0, MAX_ENTITIES);
    }
    parts->count = count ? (uint32_t)save_reader_integer(save, count, 0, MAX_ENTITIES) : 1;
    parts->child_counts = counts;
    parts->child_count = nodes.count;
}

static DerivedField read_field(SaveReader *save, SchemaKind kind, const Node *key)
{
    DerivedField derived;
    const Schema *schema = save_reader_field_name(save, kind, key, &derived.field);
    const Field *field = &schema->record.fields[derived.field];
    derived.schema = schema->index;
    derived.value = constants_read_value(&save->reader, node_value_of(key));
    convert_to_literal(&save->reader, field->type, derived.value, field->initial,
                       node_value_of(key)->place, &(FieldPath){.name = key->text});
    save_reader_check(save);
    return derived;
}

void sections_read_derivation(SaveReader *save, const Node *map, uint32_t slot)
{
    static const char *const keys[] = {"params", "count", "enabled", "counts"};
    if (!node_get(map, "derived") && !node_get(map, "luck") && !node_get(map, "with")) {
        return;
    }
    const Node *results = save_reader_get(save, map, "derived", NODE_MAP);
    save_reader_allow_keys(save, results, true, keys, COUNT_OF(keys));
    DerivedField *fields = ARENA_NEW(save->reader.arena, DerivedField, results->count);
    Derivation parts = {.fields = fields};
    read_births(save, map, slot, &parts);
    read_counts(save, results, &parts);
    parts.with = read_datum_at(save, map, "with");
    parts.params = read_datum_at(save, results, "params");
    parts.disabled = node_get(results, "enabled") && !save_reader_bool(save, results, "enabled");
    for (uint32_t i = 0; i < results->count; i++) {
        if (node_key(results, i)->text[0] < 'a') {
            fields[parts.field_count++] =
                read_field(save, kind_of_slot(slot), node_key(results, i));
        }
    }
    save_reader_check(save);
    Instance *instance = save->saved->instance;
    arena_require(save->reader.arena,
                  derive_set(instance, slot, derivation_pack(instance->memory, &parts)));
}
