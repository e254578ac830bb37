/* The public calls that carry fields' values: get, set and emit. */
#include "instance/entity_paths.h"
#include "instance/link_scope.h"
#include "runtime/host/block.h"
#include "runtime/host/guards.h"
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

static COLD tess_status refuse_type(tess_world *world, const ResolvedId *field, tess_type given)
{
    TypeKind kind = type_of(field)->kind;
    return TYPES[kind] == TESS_NIL
               ? runtime_refuse(world, TESS_WRONG_TYPE, "%s is a %s, which only Lua can reach",
                                field->name, KIND_NAMES[kind])
               : runtime_refuse(world, TESS_WRONG_TYPE, "%s has the type %s, so use %s, not %s",
                                field->name, KIND_NAMES[kind], type_name(TYPES[kind]),
                                type_name(given));
}

static tess_status take_number(tess_world *world, const ResolvedId *field, tess_value given,
                               Value *out)
{
    TypeKind kind = type_of(field)->kind;
    *out = (Value){.integer = given.integer};
    bool fits = kind == KIND_COLOR       ? given.integer >= 0 && given.integer <= UINT32_MAX
                : given.type == TESS_INT ? scalar_from_integer(kind, given.integer, out) == FIT_OK
                                         : scalar_from_real(kind, given.number, out) == FIT_OK;
    return fits ? TESS_OK
                : runtime_refuse(world, TESS_WRONG_TYPE,
                                 "%s has the type %s, which can't hold that number", field->name,
                                 KIND_NAMES[kind]);
}

/* Finds what the text names, if the field is one whose values are names. */
static tess_status take_text(tess_world *world, const ResolvedId *field, String *text, Value *out)
{
    const Type *type = type_of(field);
    NameCheck name = {world->current.definition, type, string_bytes(text), string_length(text),
                      NULL};
    bool is_none = !text && type->kind == KIND_PREFAB;
    NameStatus status = is_none ? NAME_FOUND : check_name(&name, out);
    if (status == NAME_OUT_OF_MEMORY) {
        return refuse_for_memory(world);
    }
    if (status == NAME_UNKNOWN) {
        check_name_explain(&name, &(FieldPath){.name = field->name}, refusal_begin(world));
        return refusal_end(world, TESS_NOT_FOUND);
    }
    if (kind_is_text(type->kind)) {
        out->text = string_retain(text);
    }
    return TESS_OK;
}

static tess_status take_string(tess_world *world, const ResolvedId *field, tess_value given,
                               Value *out)
{
    if (!given.string) {
        return refuse_access(world, false);
    }
    String *text = NULL;
    size_t length = given.length > 0 ? given.length : strlen(given.string);
    if (length > 0 && !string_create(&world->memory, given.string, length, &text)) {
        return refuse_for_memory(world);
    }
    tess_status status = take_text(world, field, text, out);
    string_release(text);
    return status;
}

/* On success the caller owns *out. */
static tess_status take(tess_world *world, const ResolvedId *field, tess_value given, Value *out)
{
    tess_type wanted = TYPES[type_of(field)->kind];
    if (wanted == TESS_NIL ||
        (given.type != wanted && !(given.type == TESS_INT && wanted == TESS_FLOAT))) {
        return refuse_type(world, field, given.type);
    }
    switch (wanted) {
    case TESS_BOOL:
        out->integer = given.boolean;
        return TESS_OK;
    case TESS_ENTITY:
        out->entity = given.entity.bits;
        return out->entity == 0 || store_alive(store_of(world), out->entity)
                   ? TESS_OK
                   : refuse_entity(world, given.entity);
    case TESS_STRING:
        return take_string(world, field, given, out);
    default:
        return take_number(world, field, given, out);
    }
}

static tess_value give(const Store *store, const Type *type, Value value)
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

static COLD tess_status refuse_absent(tess_world *world, tess_entity entity, const Schema *schema)
{
    Buffer *message = refusal_begin(world);
    if (entity.bits != 0) {
        entity_path_describe(world->current.instance, entity.bits, message);
    }
    buffer_format(message, "%s has no %s", entity.bits != 0 ? "" : "the scene", schema->name);
    return refusal_end(world, TESS_NOT_FOUND);
}

/* Checks that the entity, or for a resource the world, has the field, and that the pool holds what
 * a C system has just written to it. */
static tess_status reach(tess_world *world, tess_entity entity, tess_id id)
{
    const ResolvedId *field = resolved_id(world, id);
    if (!field || field->field == NOT_FOUND || field->kind == TESS_EVENT) {
        return refuse_id(world, id,
                         id_is(world, id, TESS_COMPONENT, true) ||
                             id_is(world, id, TESS_RESOURCE, true),
                         "a field of a component or a resource");
    }
    if (field->kind == TESS_RESOURCE && entity.bits != 0) {
        return runtime_refuse(world, TESS_INVALID_ARGUMENT,
                              "%s is a resource's field, so the entity must be zero", field->name);
    }
    if (field->kind == TESS_COMPONENT && !store_alive(store_of(world), entity.bits)) {
        return refuse_entity(world, entity);
    }
    if (!pool_has(store_pool(store_of(world), field->schema), entity_slot(entity.bits))) {
        return refuse_absent(world, entity, field->schema);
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
    if (!may_access(world, MAY_LOOK) || !out) {
        return refuse_access(world, out != NULL);
    }
    tess_status status = reach(world, entity, field);
    if (status != TESS_OK) {
        return status;
    }
    const ResolvedId *resolved = resolved_id(world, field);
    if (type == TESS_NIL || TYPES[type_of(resolved)->kind] != type) {
        return refuse_type(world, resolved, type);
    }
    const Pool *pool = store_pool(store_of(world), resolved->schema);
    *out = give(store_of(world), type_of(resolved),
                pool_get(pool, entity_slot(entity.bits), resolved->field));
    return TESS_OK;
}

tess_status tess_set(tess_world *world, tess_entity entity, tess_id field, tess_value value)
{
    if (!may_access(world, MAY_CHANGE)) {
        return refuse_access(world, true);
    }
    const ResolvedId *resolved = resolved_id(world, field);
    Value taken = {0};
    tess_status status = reach(world, entity, field);
    status = status == TESS_OK ? take(world, resolved, value, &taken) : status;
    if (status != TESS_OK) {
        return status;
    }
    uint32_t slot = entity_slot(entity.bits);
    const Pool *pool = store_pool(store_of(world), resolved->schema);
    store_write(store_of(world), pool, resolved->field, slot, pool_row(pool, slot), taken);
    if (world->host_api.block) {
        host_block_fetch(world->host_api.block, slot);
    }
    return TESS_OK;
}

static tess_status fill_field(tess_world *world, const Schema *event, tess_id id, tess_value given,
                              Container *payload)
{
    const ResolvedId *field = resolved_id(world, id);
    if (!field || field->schema != event || field->field == NOT_FOUND) {
        return refuse_id(world, id, field && !field->schema && id_is(world, id, TESS_EVENT, true),
                         "a field of the event");
    }
    Value taken = {0};
    tess_status status = take(world, field, given, &taken);
    if (status == TESS_OK) {
        value_release(type_of(field), payload->items[field->field]);
        payload->items[field->field] = taken;
    }
    return status;
}

/* The fields up to `last` are known to be the event's. */
static tess_status check_given_once(tess_world *world, const tess_id *fields, size_t last)
{
    const ResolvedId *field = resolved_id(world, fields[last]);
    for (size_t i = 0; i < last; i++) {
        if (resolved_id(world, fields[i])->field == field->field) {
            return runtime_refuse(world, TESS_INVALID_ARGUMENT, "%s.%s is given twice",
                                  field->schema->name,
                                  field->schema->record.fields[field->field].name);
        }
    }
    return TESS_OK;
}

static tess_status check_emit(tess_world *world, tess_entity target, tess_id event, double delay)
{
    bool is_event = id_is(world, event, TESS_EVENT, false);
    if (!is_event || !resolved_id(world, event)->schema) {
        return refuse_id(world, event, is_event, "an event");
    }
    if (target.bits != 0 && !store_alive(store_of(world), target.bits)) {
        return refuse_entity(world, target);
    }
    return isfinite(delay) && delay >= 0
               ? TESS_OK
               : runtime_refuse(world, TESS_INVALID_ARGUMENT, "a delay is zero or more seconds");
}

tess_status tess_emit(tess_world *world, tess_entity target, tess_id event, const tess_id *fields,
                      const tess_value *values, size_t count, double delay)
{
    if (!may_access(world, MAY_CHANGE) || (count > 0 && (!fields || !values))) {
        return refuse_access(world, count == 0 || (fields && values));
    }
    tess_status status = check_emit(world, target, event, delay);
    if (status != TESS_OK) {
        return status;
    }
    Instance *instance = world->current.instance;
    const Schema *schema = resolved_id(world, event)->schema;
    LinkScope scope;
    Value payload;
    if (!value_default(instance->memory, &schema->record,
                       link_scope_init(&scope, instance, RESOURCE_SLOT), &payload)) {
        return refuse_for_memory(world);
    }
    for (size_t i = 0; i < count; i++) {
        status = fill_field(world, schema, fields[i], values[i], payload.container);
        status = status == TESS_OK ? check_given_once(world, fields, i) : status;
        if (status != TESS_OK) {
            value_release(&schema->record, payload);
            return status;
        }
    }
    return world_emit(&instance->ecs, schema, target.bits, payload,
                      clock_ticks_in(&instance->ecs.clock, delay))
               ? TESS_OK
               : refuse_for_memory(world);
}
