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
    ASSERT(from->kind == KIND_RECORD && to->kind == KIND_RECORD && field < to->count);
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
static Conversion convert_to_text(const Instance *into, const Type *to, const char *text,
                                  size_t length, Value *out)
{
    NameCheck name = {into->definition, to, text, length, NULL};
    NameStatus status = length == 0 ? NAME_FOUND : check_name(&name, NULL);
    if (status == NAME_UNKNOWN) {
        return CONVERSION_INVALID;
    }
    if (status == NAME_OUT_OF_MEMORY || !string_create(into->memory, text, length, &out->text)) {
        return CONVERSION_OUT_OF_MEMORY;
    }
    return CONVERTED;
}

/* Other scalars go by way of their text, as if the author had written it in the new field. */
static Conversion convert_scalar(const Instance *into, const Type *from, const Type *to,
                                 Value value, Value *out)
{
    if (is_number(from->kind) && is_number(to->kind)) {
        return convert_number(from->kind, to->kind, value, out) ? CONVERTED : CONVERSION_INVALID;
    }
    char scratch[SCALAR_TEXT_SIZE];
    size_t length;
    const char *text = scalar_format(from, value, scratch, &length);
    if (kind_is_text(to->kind)) {
        return convert_to_text(into, to, text, length, out);
    }
    return scalar_parse(to, text, length, out) == FIT_OK ? CONVERTED : CONVERSION_INVALID;
}

static Conversion convert_item(const Instance *into, const Type *from, const Type *to,
                               const Container *container, uint32_t index, Value *out)
{
    uint32_t source = to->kind == KIND_RECORD ? convert_predecessor(from, to, index) : index;
    if (source != NOT_FOUND) {
        return convert_value(into, type_of_item(from, source), type_of_item(to, index),
                             container->items[source], out);
    }
    const Field *added = &to->fields[index];
    if (!literal_instantiate(into->memory, added->type, added->initial, NULL, out)) {
        return CONVERSION_OUT_OF_MEMORY;
    }
    return CONVERTED;
}

static Conversion convert_container(const Instance *into, const Type *from, const Type *to,
                                    const Container *container, Value *out)
{
    uint32_t count = to->kind == KIND_RECORD ? to->count : container->count;
    Container *converted = container_create(into->memory, to->kind, count);
    if (!converted) {
        return CONVERSION_OUT_OF_MEMORY;
    }
    out->container = converted;
    container_sort(container);
    for (; converted->count < count; converted->count++) {
        uint32_t i = converted->count;
        Conversion result = convert_item(into, from, to, container, i, &converted->items[i]);
        if (result != CONVERTED) {
            value_release(to, *out);
            return result;
        }
        if (converted->keys) {
            converted->keys[i] = string_retain(container->keys[i]);
        }
    }
    return CONVERTED;
}

Conversion convert_value(const Instance *into, const Type *from, const Type *to, Value value,
                         Value *out)
{
    Conversion result = CONVERSION_INVALID;
    if (type_same_layout(from, to)) {
        *out = value_retain(from, value);
        result = CONVERTED;
    } else if (kind_is_container(from->kind) || kind_is_container(to->kind)) {
        if (from->kind == to->kind) {
            result = convert_container(into, from, to, value.container, out);
        }
    } else if (from->kind != KIND_ENTITY && to->kind != KIND_ENTITY) {
        result = convert_scalar(into, from, to, value, out);
    }
    if (result != CONVERTED) {
        *out = (Value){0};
    }
    return result;
}
