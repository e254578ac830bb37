/* Checks and converts what the host gives for a field. Types can't hold themselves, so this ends
 * even if the host's value does. */
#include "instance/link_scope.h"
#include "runtime/host/guards.h"
#include "runtime/host/values.h"
#include "scene/check_name.h"

#include <stdio.h>
#include <string.h>

static const char *type_name(tess_type type)
{
    static const char *const names[] = {"TESS_NIL",    "TESS_BOOL",   "TESS_INT",  "TESS_FLOAT",
                                        "TESS_STRING", "TESS_ENTITY", "TESS_LIST", "TESS_MAP"};
    return (unsigned)type < COUNT_OF(names) ? names[type] : "an unknown type";
}

Buffer *values_error_at(tess_world *world, const FieldPath *path)
{
    Buffer *message = runtime_error_begin(world);
    field_path_write(path, message);
    return message;
}

tess_status values_fail_type(tess_world *world, const Type *type, const FieldPath *path,
                             tess_type given)
{
    buffer_format(values_error_at(world, path), " has the type %s, so use %s, not %s",
                  KIND_NAMES[type->kind], type_name(HOST_TYPES[type->kind]), type_name(given));
    return runtime_error_end(world, TESS_WRONG_TYPE);
}

tess_status values_read_text(tess_world *world, tess_value given, size_t *length)
{
    *length = 0;
    if (given.type != TESS_STRING) {
        return runtime_fail(world, TESS_WRONG_TYPE, "a key or a name is a TESS_STRING, not %s",
                            type_name(given.type));
    }
    if (!given.string) {
        return runtime_fail(world, TESS_INVALID_ARGUMENT, "an argument is NULL");
    }
    *length = given.length > 0 ? given.length : strlen(given.string);
    return TESS_OK;
}

tess_status values_check_items(tess_world *world, tess_value given)
{
    if (given.length > 0 && (given.type == TESS_LIST ? !given.items : !given.entries)) {
        return runtime_fail(world, TESS_INVALID_ARGUMENT,
                            "a %s has a length, and NULL for what it holds", type_name(given.type));
    }
    return TESS_OK;
}

/* The host's needn't end with a NUL. On success the caller owns *out. */
static tess_status copy_text(tess_world *world, tess_value given, String **out)
{
    size_t length;
    *out = NULL;
    tess_status status = values_read_text(world, given, &length);
    if (length > 0 && !string_create(&world->memory, given.string, length, out)) {
        return guard_fail_out_of_memory(world);
    }
    return status;
}

static tess_status number_from_host(tess_world *world, Destination to, tess_value given, Value *out)
{
    TypeKind kind = to.type->kind;
    *out = (Value){.integer = given.integer};
    bool fits;
    if (kind == KIND_COLOR) {
        fits = given.integer >= 0 && given.integer <= UINT32_MAX;
    } else if (given.type == TESS_INT) {
        fits = scalar_from_integer(kind, given.integer, out) == FIT_OK;
    } else {
        fits = scalar_from_real(kind, given.number, out) == FIT_OK;
    }
    if (!fits) {
        buffer_format(values_error_at(world, to.path),
                      " has the type %s, which can't hold that number", KIND_NAMES[kind]);
        return runtime_error_end(world, TESS_WRONG_TYPE);
    }
    if (to.checks_range && !value_in_range(to.type, *out)) {
        OsLocale *locale = os_locale_use(world->c_locale);
        explain_out_of_range(to.type, to.path, *out, runtime_error_begin(world));
        os_locale_use(locale);
        return runtime_error_end(world, TESS_WRONG_TYPE);
    }
    return TESS_OK;
}

/* Finds what the text names, if the field is one whose values are names. */
static tess_status text_from_host(tess_world *world, Destination to, String *text, Value *out)
{
    NameCheck name = {world->current.definition, to.type, string_bytes(text), string_length(text),
                      NULL};
    bool is_none = !text && to.type->kind == KIND_PREFAB;
    NameStatus status = is_none ? NAME_FOUND : check_name(&name, out);
    if (status == NAME_OUT_OF_MEMORY) {
        return guard_fail_out_of_memory(world);
    }
    if (status == NAME_UNKNOWN) {
        check_name_explain(&name, to.path, runtime_error_begin(world));
        return runtime_error_end(world, TESS_NOT_FOUND);
    }
    if (kind_is_text(to.type->kind)) {
        out->text = string_retain(text);
    }
    return TESS_OK;
}

static tess_status string_from_host(tess_world *world, Destination to, tess_value given, Value *out)
{
    String *text;
    tess_status status = copy_text(world, given, &text);
    if (status == TESS_OK) {
        status = text_from_host(world, to, text, out);
    }
    string_release(text);
    return status;
}

static tess_status fill_list(tess_world *world, Destination to, tess_value given, Value *out)
{
    Container *list = out->container = container_create(&world->memory, KIND_LIST, given.length);
    if (!list) {
        return guard_fail_out_of_memory(world);
    }
    for (; list->count < given.length; list->count++) {
        Destination item = {to.type->of, &(FieldPath){to.path, NULL, list->count}, NULL,
                            to.checks_range};
        tess_status status =
            values_from_host(world, item, given.items[list->count], &list->items[list->count]);
        if (status != TESS_OK) {
            return status;
        }
    }
    return TESS_OK;
}

static tess_status fail_twice(tess_world *world, const FieldPath *path)
{
    buffer_add(values_error_at(world, path), " is given twice");
    return runtime_error_end(world, TESS_INVALID_ARGUMENT);
}

/* Takes over the key if it succeeds. */
static tess_status insert_under(tess_world *world, Destination to, Container *map, String *key,
                                tess_value given)
{
    const FieldPath path = {to.path, string_bytes(key), 0};
    NameCheck name = {world->current.definition, to.type->keys, string_bytes(key),
                      string_length(key), NULL};
    if (name.type && check_name(&name, NULL) != NAME_FOUND) {
        check_name_explain_key(&name, to.path, runtime_error_begin(world));
        return runtime_error_end(world, TESS_NOT_FOUND);
    }
    uint32_t at;
    if (container_find_key(map, name.text, name.length, &at)) {
        return fail_twice(world, &path);
    }
    Value item;
    tess_status status = values_from_host(
        world, (Destination){to.type->of, &path, NULL, to.checks_range}, given, &item);
    if (status == TESS_OK && !container_insert(map, at, key, item)) {
        value_release(to.type->of, item);
        return guard_fail_out_of_memory(world);
    }
    return status;
}

tess_status values_insert_entry(tess_world *world, Destination map_place, Container *map,
                                tess_entry entry)
{
    String *key;
    tess_status status = copy_text(world, entry.key, &key);
    if (status == TESS_OK) {
        status = insert_under(world, map_place, map, key, entry.value);
    }
    if (status != TESS_OK) {
        string_release(key);
    }
    return status;
}

static tess_status fill_map(tess_world *world, Destination to, tess_value given, Value *out)
{
    out->container = container_create(&world->memory, KIND_MAP, 0);
    if (!out->container) {
        return guard_fail_out_of_memory(world);
    }
    tess_status status = TESS_OK;
    for (uint32_t i = 0; i < given.length && status == TESS_OK; i++) {
        status = values_insert_entry(world, to, out->container, given.entries[i]);
    }
    return status;
}

tess_status values_find_field(tess_world *world, const Type *type, const FieldPath *path,
                              tess_value name, uint32_t *out)
{
    size_t length;
    tess_status status = values_read_text(world, name, &length);
    *out = status == TESS_OK ? type_find_field(type, name.string, length) : NOT_FOUND;
    if (status != TESS_OK || *out != NOT_FOUND) {
        return status;
    }
    char unknown[2 * MAX_NAME_BYTES];
    snprintf(unknown, sizeof unknown, "%.*s",
             (int)(length < sizeof unknown ? length : sizeof unknown), name.string);
    if (type->kind == KIND_VARIANT) {
        explain_unknown_enum_value(type, path, unknown, runtime_error_begin(world));
    } else if (path) {
        explain_unknown_field(type, path, unknown, runtime_error_begin(world));
    } else {
        explain_unknown_param(type, "the prefab", unknown, runtime_error_begin(world));
    }
    return runtime_error_end(world, TESS_NOT_FOUND);
}

tess_status values_field_of_entry(tess_world *world, const Type *record, const FieldPath *path,
                                  tess_value map, uint32_t entry, uint32_t *out)
{
    tess_status status = values_find_field(world, record, path, map.entries[entry].key, out);
    if (status != TESS_OK) {
        return status;
    }
    const char *name = record->fields[*out].name;
    if (tess_value_find(&map, name) != &map.entries[entry].value) {
        return fail_twice(world, &(FieldPath){path, name, 0});
    }
    return TESS_OK;
}

static tess_status set_field(tess_world *world, Destination to, tess_value given, uint32_t entry,
                             Container *record)
{
    uint32_t index;
    tess_status status = values_field_of_entry(world, to.type, to.path, given, entry, &index);
    if (status != TESS_OK) {
        return status;
    }
    const Field *field = &to.type->fields[index];
    Destination place = {field->type, &(FieldPath){to.path, field->name, 0}, &record->items[index],
                         to.checks_range};
    Value item;
    status = values_from_host(world, place, given.entries[entry].value, &item);
    if (status == TESS_OK) {
        value_release(field->type, record->items[index]);
        record->items[index] = item;
    }
    return status;
}

static tess_status fill_record(tess_world *world, Destination to, tess_value given, Value *out)
{
    LinkScope scope;
    bool made;
    if (to.base) {
        made = value_copy(&world->memory, to.type, *to.base, out);
    } else {
        made = value_default(&world->memory, to.type,
                             link_scope_init(&scope, world->current.instance, RESOURCE_SLOT), out);
    }
    tess_status status = made ? TESS_OK : guard_fail_out_of_memory(world);
    for (uint32_t i = 0; i < given.length && status == TESS_OK; i++) {
        status = set_field(world, to, given, i, out->container);
    }
    return status;
}

static tess_status fill_variant(tess_world *world, Destination to, tess_value given, Value *out)
{
    const tess_value *name = tess_value_find(&given, "kind");
    if (!name) {
        buffer_format(values_error_at(world, to.path),
                      " is a variant, so its TESS_MAP needs a \"kind\", such as \"%s\"",
                      to.type->fields[0].name);
        return runtime_error_end(world, TESS_WRONG_TYPE);
    }
    uint32_t kind;
    tess_status status = values_find_field(world, to.type, to.path, *name, &kind);
    if (status != TESS_OK) {
        return status;
    }
    Destination record = {to.type->fields[kind].type, to.path, NULL, to.checks_range};
    if (to.base && type_of_value(to.type, *to.base) == record.type) {
        record.base = to.base;
    }
    status = values_from_host(world, record, given, out);
    if (status == TESS_OK) {
        out->container->variant_kind = kind;
    }
    return status;
}

static tess_status container_from_host(tess_world *world, Destination to, tess_value given,
                                       Value *out)
{
    tess_status status = values_check_items(world, given);
    if (status != TESS_OK) {
        return status;
    }
    if (to.type->kind == KIND_LIST) {
        status = fill_list(world, to, given, out);
    } else if (to.type->kind == KIND_MAP) {
        status = fill_map(world, to, given, out);
    } else if (to.type->kind == KIND_RECORD) {
        status = fill_record(world, to, given, out);
    } else {
        status = fill_variant(world, to, given, out);
    }
    if (status != TESS_OK) {
        value_release(to.type, *out);
        *out = (Value){0};
    }
    return status;
}

tess_status values_from_host(tess_world *world, Destination to, tess_value given, Value *out)
{
    tess_type wanted = HOST_TYPES[to.type->kind];
    *out = (Value){0};
    if (given.type == TESS_NIL && to.type->kind == KIND_VARIANT) {
        return value_default(&world->memory, to.type, NULL, out) ? TESS_OK
                                                                 : guard_fail_out_of_memory(world);
    }
    if (given.type != wanted && !(given.type == TESS_INT && wanted == TESS_FLOAT)) {
        return values_fail_type(world, to.type, to.path, given.type);
    }
    switch (wanted) {
    case TESS_BOOL:
        out->integer = given.boolean;
        return TESS_OK;
    case TESS_ENTITY:
        out->entity = given.entity.bits;
        if (out->entity != 0 && !store_alive(runtime_store(world), out->entity)) {
            return guard_fail_entity(world, given.entity);
        }
        return TESS_OK;
    case TESS_STRING:
        return string_from_host(world, to, given, out);
    case TESS_LIST:
    case TESS_MAP:
        return container_from_host(world, to, given, out);
    default:
        return number_from_host(world, to, given, out);
    }
}
