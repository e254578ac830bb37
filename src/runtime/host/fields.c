/* The public calls that carry fields' values: get, set and emit. */
#include "instance/entity_paths.h"
#include "instance/link_scope.h"
#include "runtime/host/block.h"
#include "runtime/host/guards.h"
#include "runtime/host/ids.h"
#include "scene/check_name.h"

#include <string.h>

/* TESS_NIL for those that the host can't reach. */
static const tess_type TYPES[KIND_COUNT] = {
    [KIND_BOOL] = TESS_BOOL,     [KIND_INT] = TESS_INT,       [KIND_I32] = TESS_INT,
    [KIND_COLOR] = TESS_INT,     [KIND_FLOAT] = TESS_FLOAT,   [KIND_F32] = TESS_FLOAT,
    [KIND_ENUM] = TESS_STRING,   [KIND_STRING] = TESS_STRING, [KIND_ASSET] = TESS_STRING,
    [KIND_PREFAB] = TESS_STRING, [KIND_ENTITY] = TESS_ENTITY,
};

static const char *type_name(tess_type type)
{
    static const char *const names[] = {"TESS_NIL",   "TESS_BOOL",   "TESS_INT",
                                        "TESS_FLOAT", "TESS_STRING", "TESS_ENTITY"};
    return (unsigned)type < COUNT_OF(names) ? names[type] : "an unknown type";
}

static const Type *type_of(const ResolvedId *field)
{
    return field->schema->record.fields[field->field].type;
}

static COLD tess_status fail_type(tess_world *world, const ResolvedId *field, tess_type given)
{
    TypeKind kind = type_of(field)->kind;
    if (TYPES[kind] == TESS_NIL) {
        return runtime_fail(world, TESS_WRONG_TYPE, "%s is a %s, which only Lua can reach",
                            field->name, KIND_NAMES[kind]);
    }
    return runtime_fail(world, TESS_WRONG_TYPE, "%s has the type %s, so use %s, not %s",
                        field->name, KIND_NAMES[kind], type_name(TYPES[kind]), type_name(given));
}

static tess_status number_from_host(tess_world *world, const ResolvedId *field, tess_value given,
                                    Value *out)
{
    TypeKind kind = type_of(field)->kind;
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
        return runtime_fail(world, TESS_WRONG_TYPE,
                            "%s has the type %s, which can't hold that number", field->name,
                            KIND_NAMES[kind]);
    }
    return TESS_OK;
}

/* Finds what the text names, if the field is one whose values are names. */
static tess_status text_from_host(tess_world *world, const ResolvedId *field, String *text,
                                  Value *out)
{
    const Type *type = type_of(field);
    NameCheck name = {world->current.definition, type, string_bytes(text), string_length(text),
                      NULL};
    bool is_none = !text && type->kind == KIND_PREFAB;
    NameStatus status = is_none ? NAME_FOUND : check_name(&name, out);
    if (status == NAME_OUT_OF_MEMORY) {
        return guard_fail_out_of_memory(world);
    }
    if (status == NAME_UNKNOWN) {
        check_name_explain(&name, &(FieldPath){.name = field->name}, runtime_error_begin(world));
        return runtime_error_end(world, TESS_NOT_FOUND);
    }
    if (kind_is_text(type->kind)) {
        out->text = string_retain(text);
    }
    return TESS_OK;
}

static tess_status string_from_host(tess_world *world, const ResolvedId *field, tess_value given,
                                    Value *out)
{
    if (!given.string) {
        return guard_fail_access(world, false);
    }
    String *text = NULL;
    size_t length = given.length > 0 ? given.length : strlen(given.string);
    if (length > 0 && !string_create(&world->memory, given.string, length, &text)) {
        return guard_fail_out_of_memory(world);
    }
    tess_status status = text_from_host(world, field, text, out);
    string_release(text);
    return status;
}

/* On success the caller owns *out. */
static tess_status value_from_host(tess_world *world, const ResolvedId *field, tess_value given,
                                   Value *out)
{
    tess_type wanted = TYPES[type_of(field)->kind];
    if (wanted == TESS_NIL ||
        (given.type != wanted && !(given.type == TESS_INT && wanted == TESS_FLOAT))) {
        return fail_type(world, field, given.type);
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
        return string_from_host(world, field, given, out);
    default:
        return number_from_host(world, field, given, out);
    }
}

static tess_value value_to_host(const Store *store, const Type *type, Value value)
{
    tess_value given = {.type = TYPES[type->kind]};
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

static COLD tess_status fail_absent(tess_world *world, tess_entity entity, const Schema *schema)
{
    Buffer *message = runtime_error_begin(world);
    if (entity.bits != 0) {
        entity_path_describe(world->current.instance, entity.bits, message);
    }
    buffer_format(message, "%s has no %s", entity.bits != 0 ? "" : "the scene", schema->name);
    return runtime_error_end(world, TESS_NOT_FOUND);
}

/* Checks that the entity, or for a resource the world, has the field, and that the pool holds what
 * a C system has just written to it. */
static tess_status reach(tess_world *world, tess_entity entity, tess_id id)
{
    const ResolvedId *field = ids_get(world, id);
    if (!field || field->field == NOT_FOUND || field->kind == TESS_EVENT) {
        return guard_fail_id(world, id,
                             ids_is(world, id, TESS_COMPONENT, true) ||
                                 ids_is(world, id, TESS_RESOURCE, true),
                             "a field of a component or a resource");
    }
    if (field->kind == TESS_RESOURCE && entity.bits != 0) {
        return runtime_fail(world, TESS_INVALID_ARGUMENT,
                            "%s is a resource's field, so the entity must be zero", field->name);
    }
    if (field->kind == TESS_COMPONENT && !store_alive(runtime_store(world), entity.bits)) {
        return guard_fail_entity(world, entity);
    }
    if (!pool_has(store_pool(runtime_store(world), field->schema), entity_slot(entity.bits))) {
        return fail_absent(world, entity, field->schema);
    }
    if (world->host_api.block) {
        host_block_put(world->host_api.block, entity_slot(entity.bits));
    }
    return TESS_OK;
}

tess_status tess_get(tess_world *world, tess_entity entity, tess_id field, tess_type type,
                     tess_value *out)
{
    if (out) {
        *out = (tess_value){0};
    }
    if (!guard_allows(world, MAY_READ) || !out) {
        return guard_fail_access(world, out != NULL);
    }
    tess_status status = reach(world, entity, field);
    if (status != TESS_OK) {
        return status;
    }
    const ResolvedId *resolved = ids_get(world, field);
    if (type == TESS_NIL || TYPES[type_of(resolved)->kind] != type) {
        return fail_type(world, resolved, type);
    }
    const Pool *pool = store_pool(runtime_store(world), resolved->schema);
    *out = value_to_host(runtime_store(world), type_of(resolved),
                         pool_get(pool, entity_slot(entity.bits), resolved->field));
    return TESS_OK;
}

tess_status tess_set(tess_world *world, tess_entity entity, tess_id field, tess_value value)
{
    if (!guard_allows(world, MAY_WRITE)) {
        return guard_fail_access(world, true);
    }
    const ResolvedId *resolved = ids_get(world, field);
    Value converted = {0};
    tess_status status = reach(world, entity, field);
    if (status == TESS_OK) {
        status = value_from_host(world, resolved, value, &converted);
    }
    if (status != TESS_OK) {
        return status;
    }
    uint32_t slot = entity_slot(entity.bits);
    const Pool *pool = store_pool(runtime_store(world), resolved->schema);
    store_write(runtime_store(world), pool, resolved->field, slot, pool_row(pool, slot), converted);
    if (world->host_api.block) {
        host_block_fetch(world->host_api.block, slot);
    }
    return TESS_OK;
}

static tess_status fill_field(tess_world *world, const Schema *event, tess_id id, tess_value given,
                              Container *payload)
{
    const ResolvedId *field = ids_get(world, id);
    if (!field || field->schema != event || field->field == NOT_FOUND) {
        return guard_fail_id(world, id,
                             field && !field->schema && ids_is(world, id, TESS_EVENT, true),
                             "a field of the event");
    }
    Value converted = {0};
    tess_status status = value_from_host(world, field, given, &converted);
    if (status == TESS_OK) {
        value_release(type_of(field), payload->items[field->field]);
        payload->items[field->field] = converted;
    }
    return status;
}

/* The fields up to `last` are known to be the event's. */
static tess_status check_given_once(tess_world *world, const tess_id *fields, size_t last)
{
    const ResolvedId *field = ids_get(world, fields[last]);
    for (size_t i = 0; i < last; i++) {
        if (ids_get(world, fields[i])->field == field->field) {
            return runtime_fail(world, TESS_INVALID_ARGUMENT, "%s.%s is given twice",
                                field->schema->name,
                                field->schema->record.fields[field->field].name);
        }
    }
    return TESS_OK;
}

static tess_status check_emit(tess_world *world, tess_entity target, tess_id event, double delay)
{
    bool is_event = ids_is(world, event, TESS_EVENT, false);
    if (!is_event || !ids_get(world, event)->schema) {
        return guard_fail_id(world, event, is_event, "an event");
    }
    if (target.bits != 0 && !store_alive(runtime_store(world), target.bits)) {
        return guard_fail_entity(world, target);
    }
    if (!isfinite(delay) || delay < 0) {
        return runtime_fail(world, TESS_INVALID_ARGUMENT, "a delay is zero or more seconds");
    }
    return TESS_OK;
}

tess_status tess_emit(tess_world *world, tess_entity target, tess_id event, const tess_id *fields,
                      const tess_value *values, size_t count, double delay)
{
    if (!guard_allows(world, MAY_WRITE) || (count > 0 && (!fields || !values))) {
        return guard_fail_access(world, count == 0 || (fields && values));
    }
    tess_status status = check_emit(world, target, event, delay);
    if (status != TESS_OK) {
        return status;
    }
    Instance *instance = world->current.instance;
    const Schema *schema = ids_get(world, event)->schema;
    LinkScope scope;
    Value payload;
    if (!value_default(instance->memory, &schema->record,
                       link_scope_init(&scope, instance, RESOURCE_SLOT), &payload)) {
        return guard_fail_out_of_memory(world);
    }
    for (size_t i = 0; i < count; i++) {
        status = fill_field(world, schema, fields[i], values[i], payload.container);
        if (status == TESS_OK) {
            status = check_given_once(world, fields, i);
        }
        if (status != TESS_OK) {
            value_release(&schema->record, payload);
            return status;
        }
    }
    if (!world_emit(&instance->ecs, schema, target.bits, payload,
                    clock_ticks_in(&instance->ecs.clock, delay))) {
        return guard_fail_out_of_memory(world);
    }
    return TESS_OK;
}
