#include "runtime/tools/field_log.h"

#include "base/hash.h"
#include "instance/entity_paths.h"
#include "runtime/runtime.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* What a field holds, or else why it holds nothing. */
typedef struct Reading {
    const Type *type;
    Value value;
    const char *word;
} Reading;

static uint64_t hash_of_text(uint64_t hash, const String *text)
{
    return hash_bytes(hash_word(hash, string_length(text)), string_bytes(text),
                      string_length(text));
}

/* By what it reads as, so that a reload which only renumbers an enum changes nothing. */
static uint64_t hash_of_value(uint64_t hash, const Type *type, Value value)
{
    if (type->kind == KIND_ENUM) {
        return hash_string(hash, type->values[value.integer]);
    }
    if (kind_is_text(type->kind)) {
        return hash_of_text(hash, value.text);
    }
    if (!kind_is_container(type->kind)) {
        return hash_word(hash, (uint64_t)value.integer);
    }
    const Container *container = value.container;
    type = type_of_value(type, value);
    /* A sum, since sorting a map here would move the keys under a stopped script's loop. */
    uint64_t sum = container->count;
    for (uint32_t i = 0; i < container->count; i++) {
        uint64_t key = type->kind == KIND_MAP ? hash_of_text(0, container->keys[i]) : i;
        sum += hash_of_value(key, type_of_item(type, i), container->items[i]);
    }
    return hash_word(hash, sum);
}

static Reading read_field(const Instance *instance, const LoggedField *logged)
{
    const Store *store = &instance->ecs.store;
    SchemaKind kind = logged->entity != 0 ? SCHEMA_COMPONENT : SCHEMA_RESOURCE;
    const Schema *schema =
        catalog_find(&instance->definition->catalog, kind, logged->schema, strlen(logged->schema));
    uint32_t slot = logged->entity != 0 ? entity_slot(logged->entity) : RESOURCE_SLOT;
    if (logged->entity != 0 && !store_alive(store, logged->entity)) {
        return (Reading){.word = "(destroyed)"};
    }
    if (!schema || !pool_has(store_pool(store, schema), slot)) {
        return (Reading){.word = "(absent)"};
    }
    uint32_t field = type_find_field(&schema->record, logged->field, strlen(logged->field));
    if (field == NOT_FOUND) {
        return (Reading){.word = logged->field[0] == '\0' ? "(present)" : "(absent)"};
    }
    const Pool *pool = store_pool(store, schema);
    const Column *column = &pool->columns[field];
    return (Reading){column->type, column_get(column, pool_row(pool, slot)), NULL};
}

static uint64_t hash_of(Reading reading)
{
    return reading.word ? hash_string(1, reading.word)
                        : hash_of_value(0, reading.type, reading.value);
}

static Buffer describe(const Instance *instance, Reading reading)
{
    Buffer text = {.memory = instance->memory};
    if (reading.word) {
        buffer_add(&text, reading.word);
    } else {
        entity_path_describe_value(instance, reading.type, reading.value, &text);
    }
    return text;
}

static void free_logged(LoggedField *logged)
{
    buffer_free(&logged->owner);
    buffer_free(&logged->value);
}

static void truncate_log(FieldLog *log, uint32_t count)
{
    while (log->count > count) {
        free_logged(&log->items[--log->count]);
    }
}

void field_log_clear(FieldLog *log)
{
    truncate_log(log, 0);
    mem_free(log->items);
    *log = (FieldLog){0};
}

static bool follow(tess_world *world, Entity entity, const char *schema, const char *field)
{
    const Instance *instance = world->current.instance;
    FieldLog *log = &world->field_log;
    for (uint32_t i = 0; i < log->count; i++) {
        const LoggedField *other = &log->items[i];
        if (other->entity == entity && strcmp(other->schema, schema) == 0 &&
            strcmp(other->field, field) == 0) {
            return true;
        }
    }
    LoggedField logged = {.entity = entity, .owner = {.memory = &world->memory}};
    snprintf(logged.schema, sizeof logged.schema, "%s", schema);
    snprintf(logged.field, sizeof logged.field, "%s", field);
    if (entity != 0) {
        entity_path_describe(instance, entity, &logged.owner);
    }
    Reading reading = read_field(instance, &logged);
    logged.hash = hash_of(reading);
    logged.value = describe(instance, reading);
    if (logged.owner.failed || logged.value.failed || !ARRAY_PUSH(&world->memory, *log, logged)) {
        free_logged(&logged);
        return false;
    }
    return true;
}

bool field_log_follow(void *context, Entity entity, FieldRef ref)
{
    tess_world *world = context;
    if (!ref.schema) {
        field_log_clear(&world->field_log);
        return true;
    }
    const Type *record = &ref.schema->record;
    if (record->count == 0) {
        return follow(world, entity, ref.schema->name, "");
    }
    uint32_t count_before = world->field_log.count;
    for (uint32_t i = 0; i < record->count; i++) {
        bool is_wanted = ref.field == NOT_FOUND || ref.field == i;
        if (is_wanted && !follow(world, entity, ref.schema->name, record->fields[i].name)) {
            truncate_log(&world->field_log, count_before);
            return false;
        }
    }
    return true;
}

static void write_name(const LoggedField *logged, Buffer *out)
{
    buffer_format(out, "%s%s%s%s%s", buffer_string(&logged->owner), logged->entity != 0 ? " " : "",
                  logged->schema, logged->field[0] != '\0' ? "." : "", logged->field);
}

static void look_at(tess_world *world, LoggedField *logged, int64_t tick, const char *author,
                    const char *system)
{
    const Instance *instance = world->current.instance;
    Reading reading = read_field(instance, logged);
    uint64_t hash = hash_of(reading);
    if (hash == logged->hash) {
        return;
    }
    Buffer value = describe(instance, reading);
    Buffer line = {.memory = &world->memory};
    buffer_format(&line, "tick %" PRId64 ": ", tick);
    write_name(logged, &line);
    buffer_format(&line, " %s -> %s, by ", buffer_string(&logged->value), buffer_string(&value));
    if (system) {
        buffer_format(&line, "system '%s'\n", system);
    } else {
        buffer_format(&line, "%s\n", author);
    }
    if (line.failed || value.failed) {
        buffer_free(&value);
    } else {
        buffer_free(&logged->value);
        logged->value = value;
        logged->hash = hash;
        world->vm_config.print(world, line.bytes, line.length);
    }
    buffer_free(&line);
}

void field_log_look(tess_world *world, const char *author, const char *system)
{
    for (uint32_t i = 0; i < world->field_log.count; i++) {
        look_at(world, &world->field_log.items[i], tess_tick(world), author, system);
    }
}

void field_log_end_tick(tess_world *world)
{
    for (uint32_t i = 0; i < world->field_log.count; i++) {
        look_at(world, &world->field_log.items[i], tess_tick(world) - 1, "a tween", NULL);
    }
}

/* False if its id is now a stranger's. */
static bool find_again(const Instance *instance, LoggedField *logged)
{
    const Store *store = &instance->ecs.store;
    uint32_t slot = entity_path_find(instance, buffer_string(&logged->owner));
    if (slot != 0) {
        logged->entity = store_entity(store, slot);
    }
    if (slot != 0 || !store_alive(store, logged->entity)) {
        return true;
    }
    Buffer owner = {.memory = instance->memory};
    entity_path_describe(instance, logged->entity, &owner);
    bool is_the_same = strcmp(buffer_string(&owner), buffer_string(&logged->owner)) == 0;
    buffer_free(&owner);
    return is_the_same;
}

void field_log_follow_version(tess_world *world, bool is_edit)
{
    FieldLog *log = &world->field_log;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < log->count; i++) {
        LoggedField *logged = &log->items[i];
        if (is_edit || logged->entity == 0 || find_again(world->current.instance, logged)) {
            log->items[kept++] = *logged;
        } else {
            free_logged(logged);
        }
    }
    log->count = kept;
    field_log_look(world, is_edit ? "a reload" : "a restart, switch, restore or rewind", NULL);
}
