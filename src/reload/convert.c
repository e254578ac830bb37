#include "reload/convert.h"

#include "scene/check_name.h"
#include "types/scalar.h"

#include <string.h>

static uint32_t field_named(const Type *record, const char *name)
{
    return type_find_field(record, name, strlen(name));
}

/* Where the old record lacks the field's name, the first of its former names that it has. */
static uint32_t renamed_from(const Type *from, const Field *field)
{
    uint32_t found = NOT_FOUND;
    for (uint32_t i = 0; found == NOT_FOUND && i < field->was.count; i++) {
        found = field_named(from, field->was.names[i]);
    }
    return found != NOT_FOUND && field_named(from, field->name) == NOT_FOUND ? found : NOT_FOUND;
}

uint32_t convert_predecessor(const Type *from, const Type *to, uint32_t field)
{
    ASSERT(from->kind == to->kind && to->fields && field < to->count);
    uint32_t namesake = field_named(from, to->fields[field].name);
    if (namesake == NOT_FOUND) {
        return renamed_from(from, &to->fields[field]);
    }
    for (uint32_t i = 0; i < to->count; i++) {
        if (renamed_from(from, &to->fields[i]) == namesake) {
            return NOT_FOUND;
        }
    }
    return namesake;
}

bool convert_has_successor(const Type *from, const Type *to, uint32_t field)
{
    for (uint32_t i = 0; i < to->count; i++) {
        if (convert_predecessor(from, to, i) == field) {
            return true;
        }
    }
    return false;
}

static bool is_number(TypeKind kind)
{
    return kind_is_integer(kind) || kind_is_real(kind);
}

/* A float may round into an f32, as any store to one does, but a whole number must stay exact. */
static bool convert_number(TypeKind from, TypeKind to, Value value, Value *out)
{
    if (kind_is_real(from)) {
        return scalar_from_real(to, value.real, out) == FIT_OK;
    }
    if (scalar_from_integer(to, value.integer, out) != FIT_OK) {
        return false;
    }
    if (kind_is_integer(to)) {
        return true;
    }
    Value back;
    return scalar_from_real(KIND_INT, out->real, &back) == FIT_OK && back.integer == value.integer;
}

/* A text can only become a prefab or an asset if there is one of that name. */
static Conversion convert_to_text(const Migration *migration, const Type *to, const char *text,
                                  size_t length, Value *out)
{
    NameCheck name = {migration->next->definition, to, text, length, NULL};
    NameStatus status = length == 0 ? NAME_FOUND : check_name(&name, NULL);
    if (status == NAME_UNKNOWN) {
        return CONVERSION_INVALID;
    }
    if (status == NAME_OUT_OF_MEMORY ||
        !string_create(migration->next->memory, text, length, &out->text)) {
        return CONVERSION_OUT_OF_MEMORY;
    }
    return CONVERTED;
}

/* One that has been deleted keeps its name. */
static Conversion convert_prefab(const Migration *migration, Value value, Value *out)
{
    const Prefab *renamed = definition_find_former_prefab(
        migration->next->definition, string_bytes(value.text), string_length(value.text));
    if (!renamed) {
        out->text = string_retain(value.text);
    } else if (!string_create(migration->next->memory, renamed->name, strlen(renamed->name),
                              &out->text)) {
        return CONVERSION_OUT_OF_MEMORY;
    }
    return CONVERTED;
}

/* Other scalars go by way of their text, as if the author had written it in the new field. */
static Conversion convert_scalar(const Migration *migration, const Type *from, const Type *to,
                                 Value value, Value *out)
{
    if (is_number(from->kind) && is_number(to->kind)) {
        return convert_number(from->kind, to->kind, value, out) ? CONVERTED : CONVERSION_INVALID;
    }
    if (from->kind == KIND_PREFAB && to->kind == KIND_PREFAB) {
        return convert_prefab(migration, value, out);
    }
    char scratch[SCALAR_TEXT_SIZE];
    size_t length;
    const char *text = scalar_format(from, value, scratch, &length);
    if (kind_is_text(to->kind)) {
        return convert_to_text(migration, to, text, length, out);
    }
    if (to->kind == KIND_ENUM && type_find_former(to, text, length) != NOT_FOUND) {
        out->integer = type_find_former(to, text, length);
        return CONVERTED;
    }
    return scalar_parse(to, text, length, out) == FIT_OK ? CONVERTED : CONVERSION_INVALID;
}

static Conversion convert_item(const Migration *migration, const Type *from, const Type *to,
                               const Container *container, uint32_t index, Value *out)
{
    uint32_t source = to->kind == KIND_RECORD ? convert_predecessor(from, to, index) : index;
    if (source != NOT_FOUND) {
        return convert_value(migration, type_of_item(from, source), type_of_item(to, index),
                             container->items[source], out);
    }
    const Field *added = &to->fields[index];
    if (!literal_instantiate(migration->next->memory, added->type, added->initial, NULL, out)) {
        return CONVERSION_OUT_OF_MEMORY;
    }
    return CONVERTED;
}

static Conversion convert_container(const Migration *migration, const Type *from, const Type *to,
                                    const Container *container, Value *out)
{
    uint32_t count = to->kind == KIND_RECORD ? to->count : container->count;
    Container *converted = container_create(migration->next->memory, to->kind, count);
    if (!converted) {
        return CONVERSION_OUT_OF_MEMORY;
    }
    out->container = converted;
    for (; converted->count < count; converted->count++) {
        uint32_t i = converted->count;
        Conversion result = convert_item(migration, from, to, container, i, &converted->items[i]);
        if (result != CONVERTED) {
            value_release(to, *out);
            return result;
        }
    }
    return CONVERTED;
}

static Conversion convert_key(const Migration *migration, const Type *from, const Type *to,
                              String *key, String **out)
{
    static const Type any_key = {.kind = KIND_STRING};
    const Type *keys = to->keys ? to->keys : &any_key;
    const Type *given = from->keys && from->keys->kind == KIND_PREFAB ? from->keys : &any_key;
    Value value;
    Conversion result = convert_value(migration, given, keys, (Value){.text = key}, &value);
    *out = NULL;
    if (result != CONVERTED || keys->kind != KIND_ENUM) {
        *out = value.text;
        return result;
    }
    const char *name = keys->values[value.integer];
    return string_create(migration->next->memory, name, strlen(name), out)
               ? CONVERTED
               : CONVERSION_OUT_OF_MEMORY;
}

/* Two keys can't become one. */
static Conversion convert_entry(const Migration *migration, const Type *from, const Type *to,
                                const Container *old, uint32_t index, Container *map)
{
    String *key;
    Value item = {0};
    uint32_t at;
    Conversion result = convert_key(migration, from, to, old->keys[index], &key);
    if (result == CONVERTED) {
        result = container_find_key(map, string_bytes(key), string_length(key), &at)
                     ? CONVERSION_INVALID
                     : convert_value(migration, from->of, to->of, old->items[index], &item);
    }
    if (result == CONVERTED && !container_insert(map, at, key, item)) {
        result = CONVERSION_OUT_OF_MEMORY;
    }
    if (result != CONVERTED) {
        string_release(key);
        value_release(to->of, item);
    }
    return result;
}

static Conversion convert_map(const Migration *migration, const Type *from, const Type *to,
                              const Container *old, Value *out)
{
    out->container = container_create(migration->next->memory, KIND_MAP, old->count);
    Conversion result = out->container ? CONVERTED : CONVERSION_OUT_OF_MEMORY;
    container_sort(old);
    for (uint32_t i = 0; i < old->count && result == CONVERTED; i++) {
        result = convert_entry(migration, from, to, old, i, out->container);
    }
    if (result != CONVERTED) {
        value_release(to, *out);
    }
    return result;
}

static Conversion convert_variant(const Migration *migration, const Type *from, const Type *to,
                                  Value value, Value *out)
{
    if (value_is_nil_variant(from, value)) {
        return value_default(migration->next->memory, to, NULL, out) ? CONVERTED
                                                                     : CONVERSION_OUT_OF_MEMORY;
    }
    for (uint32_t kind = 0; kind < to->count; kind++) {
        if (convert_predecessor(from, to, kind) != value.container->variant_kind) {
            continue;
        }
        Conversion result = convert_container(migration, type_of_value(from, value),
                                              to->fields[kind].type, value.container, out);
        if (result == CONVERTED) {
            out->container->variant_kind = kind;
        }
        return result;
    }
    return CONVERSION_INVALID;
}

bool convert_is_needless(const Migration *migration, const Type *from, const Type *to)
{
    return !(migration->renames_prefabs && to->holds_prefabs) && type_same_layout(from, to);
}

Conversion convert_value(const Migration *migration, const Type *from, const Type *to, Value value,
                         Value *out)
{
    Conversion result = CONVERSION_INVALID;
    if (convert_is_needless(migration, from, to)) {
        *out = value_retain(from, value);
        result = CONVERTED;
    } else if (from->kind == KIND_MAP && to->kind == KIND_MAP) {
        result = convert_map(migration, from, to, value.container, out);
    } else if (from->kind == KIND_VARIANT && to->kind == KIND_VARIANT) {
        result = convert_variant(migration, from, to, value, out);
    } else if (kind_is_container(from->kind) || kind_is_container(to->kind)) {
        if (from->kind == to->kind) {
            result = convert_container(migration, from, to, value.container, out);
        }
    } else if (from->kind != KIND_ENTITY && to->kind != KIND_ENTITY) {
        result = convert_scalar(migration, from, to, value, out);
    }
    if (result != CONVERTED) {
        *out = (Value){0};
    }
    return result;
}

Conversion convert_copy(Instance *instance, const Type *from, const Type *to, Value value,
                        Value *out)
{
    const Migration migration = {.next = instance,
                                 .renames_prefabs = instance->definition->former_prefabs.count > 0};
    Value copy;
    if (!value_copy(instance->memory, from, value, &copy)) {
        return CONVERSION_OUT_OF_MEMORY;
    }
    Conversion result = convert_value(&migration, from, to, copy, out);
    value_release(from, copy);
    return result;
}
