/* Shows the world's values to the host, and makes the copies that it owns. */
#include "base/bytes.h"
#include "runtime/host/guards.h"
#include "runtime/host/values.h"

#include <stdlib.h>
#include <string.h>

/* It has its own Memory, so it may outlive the world. */
typedef struct OwnedValue {
    tess_value value;
    Memory memory;
    Arena arena;
} OwnedValue;

const tess_type HOST_TYPES[KIND_COUNT] = {
    [KIND_BOOL] = TESS_BOOL,     [KIND_INT] = TESS_INT,       [KIND_I32] = TESS_INT,
    [KIND_COLOR] = TESS_INT,     [KIND_FLOAT] = TESS_FLOAT,   [KIND_F32] = TESS_FLOAT,
    [KIND_ENUM] = TESS_STRING,   [KIND_STRING] = TESS_STRING, [KIND_ASSET] = TESS_STRING,
    [KIND_PREFAB] = TESS_STRING, [KIND_ENTITY] = TESS_ENTITY, [KIND_LIST] = TESS_LIST,
    [KIND_MAP] = TESS_MAP,       [KIND_RECORD] = TESS_MAP,    [KIND_VARIANT] = TESS_MAP,
};

tess_value values_scalar_to_host(const Store *store, const Type *type, Value value)
{
    ASSERT(!kind_is_container(type->kind));
    tess_value given = {.type = HOST_TYPES[type->kind]};
    if (type->kind == KIND_BOOL) {
        given.boolean = value.integer != 0;
    } else if (type->kind == KIND_ENTITY) {
        given.entity.bits = store_alive(store, value.entity) ? value.entity : 0;
    } else if (type->kind == KIND_ENUM) {
        given.string = type->values[value.integer];
        given.length = (uint32_t)strlen(given.string);
    } else if (kind_is_text(type->kind)) {
        given.string = string_bytes(value.text);
        given.length = (uint32_t)string_length(value.text);
    } else if (kind_is_real(type->kind)) {
        given.number = value.real;
    } else {
        given.integer = value.integer;
    }
    return given;
}

static tess_value copy_text(Arena *arena, const char *text, size_t length)
{
    return (tess_value){.type = TESS_STRING,
                        .length = (uint32_t)length,
                        .string = arena_string(arena, text, length)};
}

tess_value values_text_to_host(Arena *arena, const char *text)
{
    return copy_text(arena, text, strlen(text));
}

static tess_value copy_list(Arena *arena, const Store *store, const Type *type,
                            const Container *list)
{
    tess_value *items = ARENA_NEW(arena, tess_value, list->count);
    for (uint32_t i = 0; i < list->count; i++) {
        items[i] = values_to_host(arena, store, type->of, list->items[i]);
    }
    return (tess_value){.type = TESS_LIST, .length = list->count, .items = items};
}

static tess_value copy_entries(Arena *arena, const Store *store, const Type *type,
                               const Container *container)
{
    container_sort(container);
    tess_entry *entries = ARENA_NEW(arena, tess_entry, container->count);
    for (uint32_t i = 0; i < container->count; i++) {
        if (type->kind == KIND_MAP) {
            const String *key = container->keys[i];
            entries[i].key = copy_text(arena, string_bytes(key), string_length(key));
        } else {
            entries[i].key = values_text_to_host(arena, type->fields[i].name);
        }
        entries[i].value = values_to_host(arena, store, type_of_item(type, i), container->items[i]);
    }
    return values_map_of(entries, container->count);
}

tess_value values_to_host(Arena *arena, const Store *store, const Type *type, Value value)
{
    if (value_is_nil_variant(type, value)) {
        return (tess_value){.type = TESS_NIL};
    }
    if (type->kind == KIND_LIST) {
        return copy_list(arena, store, type, value.container);
    }
    if (kind_is_container(type->kind)) {
        return copy_entries(arena, store, type_of_value(type, value), value.container);
    }
    tess_value scalar = values_scalar_to_host(store, type, value);
    return scalar.type == TESS_STRING ? copy_text(arena, scalar.string, scalar.length) : scalar;
}

bool values_build(Arena *arena, ValueBuilder build, const void *context, tess_value *out)
{
    jmp_buf escape;
    arena->escape = &escape;
    if (setjmp(escape)) {
        arena->escape = NULL;
        return false;
    }
    *out = build(arena, context);
    arena->escape = NULL;
    return true;
}

tess_status values_hand_over(tess_world *world, ValueBuilder build, const void *context,
                             const tess_value **out)
{
    OwnedValue *owned = malloc(sizeof *owned);
    if (!owned) {
        return guard_fail_out_of_memory(world);
    }
    *owned = (OwnedValue){.arena = {.memory = &owned->memory}};
    if (!values_build(&owned->arena, build, context, &owned->value)) {
        tess_value_free(&owned->value);
        return guard_fail_out_of_memory(world);
    }
    *out = &owned->value;
    return TESS_OK;
}

void tess_value_free(const tess_value *value)
{
    OwnedValue *owned = (OwnedValue *)value;
    if (owned) {
        arena_free(&owned->arena);
        free(owned);
    }
}

const tess_value *tess_value_find(const tess_value *map, const char *key)
{
    if (!map || !key || map->type != TESS_MAP || !map->entries) {
        return NULL;
    }
    for (uint32_t i = 0; i < map->length; i++) {
        tess_value own = map->entries[i].key;
        if (own.type == TESS_STRING && own.string &&
            bytes_spell(own.string, own.length > 0 ? own.length : strlen(own.string), key)) {
            return &map->entries[i].value;
        }
    }
    return NULL;
}
