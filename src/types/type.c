#include "types/type.h"

#include "base/bytes.h"

#include <string.h>

const char *const KIND_NAMES[KIND_COUNT] = {
    [KIND_BOOL] = "bool",   [KIND_INT] = "int",       [KIND_I32] = "i32",
    [KIND_FLOAT] = "float", [KIND_F32] = "f32",       [KIND_COLOR] = "color",
    [KIND_ENUM] = "enum",   [KIND_ENTITY] = "entity", [KIND_STRING] = "string",
    [KIND_ASSET] = "asset", [KIND_PREFAB] = "prefab", [KIND_LIST] = "list",
    [KIND_MAP] = "map",     [KIND_RECORD] = "record", [KIND_VARIANT] = "variant",
};

const char *const LINK_RULE_NAMES[LINK_RULE_COUNT] = {
    [LINK_CLEAR] = "clear",
    [LINK_REMOVE_ITEM] = "remove_item",
    [LINK_REMOVE_COMPONENT] = "remove_component",
    [LINK_DESTROY] = "destroy",
};

bool former_names_include(FormerNames was, const char *name, size_t length)
{
    for (uint32_t i = 0; i < was.count; i++) {
        if (bytes_spell(name, length, was.names[i])) {
            return true;
        }
    }
    return false;
}

uint32_t type_find_field(const Type *record, const char *name, size_t length)
{
    ASSERT(record->kind == KIND_RECORD || record->kind == KIND_VARIANT);
    for (uint32_t i = 0; i < record->count; i++) {
        if (bytes_spell(name, length, record->fields[i].name)) {
            return i;
        }
    }
    return NOT_FOUND;
}

uint32_t type_find_enum_value(const Type *type, const char *name, size_t length)
{
    ASSERT(type->kind == KIND_ENUM);
    for (uint32_t i = 0; i < type->count; i++) {
        if (bytes_spell(name, length, type->values[i])) {
            return i;
        }
    }
    return NOT_FOUND;
}

uint32_t type_find_former(const Type *type, const char *name, size_t length)
{
    for (uint32_t i = 0; (type->fields || type->values_were) && i < type->count; i++) {
        if (former_names_include(type->fields ? type->fields[i].was : type->values_were[i], name,
                                 length)) {
            return i;
        }
    }
    return NOT_FOUND;
}

bool type_same_layout(const Type *a, const Type *b)
{
    if (a->kind != b->kind || a->count != b->count || !a->keys != !b->keys ||
        (a->keys && !type_same_layout(a->keys, b->keys))) {
        return false;
    }
    for (uint32_t i = 0; i < a->count; i++) {
        bool same = a->kind == KIND_ENUM
                        ? strcmp(a->values[i], b->values[i]) == 0
                        : strcmp(a->fields[i].name, b->fields[i].name) == 0 &&
                              type_same_layout(a->fields[i].type, b->fields[i].type);
        if (!same) {
            return false;
        }
    }
    return !a->of || type_same_layout(a->of, b->of);
}
