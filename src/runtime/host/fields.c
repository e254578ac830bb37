/* The public calls that carry fields' values: get, set and emit. */
#include "runtime/host/fields.h"

#include "instance/entity_paths.h"
#include "instance/link_scope.h"
#include "runtime/host/block.h"
#include "runtime/host/guards.h"
#include "runtime/host/ids.h"
#include "runtime/host/values.h"

static const Type *type_of(const ResolvedId *field)
{
    return field->schema->record.fields[field->field].type;
}

static tess_status value_from_host(tess_world *world, FieldRef ref, tess_value given, Value *out)
{
    const Field *field = field_ref_declaration(ref);
    const FieldPath path = {&(FieldPath){.name = ref.schema->name}, field->name, 0};
    return values_from_host(world, (Destination){.type = field->type, .path = &path}, given, out);
}

static COLD tess_status fail_get(tess_world *world, const ResolvedId *field, tess_type given)
{
    const Type *type = type_of(field);
    if (kind_is_container(type->kind)) {
        return runtime_fail(world, TESS_WRONG_TYPE, "%s is a %s, so use tess_read", field->name,
                            KIND_NAMES[type->kind]);
    }
    return values_fail_type(world, type, &(FieldPath){.name = field->name}, given);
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

tess_status fields_reach(tess_world *world, tess_entity entity, const ResolvedId *id)
{
    if (id->kind == TESS_RESOURCE && entity.bits != 0) {
        return runtime_fail(world, TESS_INVALID_ARGUMENT,
                            "%s is a resource%s, so the entity must be zero", id->name,
                            id->field == NOT_FOUND ? "" : "'s field");
    }
    if (id->kind == TESS_COMPONENT && !store_alive(runtime_store(world), entity.bits)) {
        return guard_fail_entity(world, entity);
    }
    if (!pool_has(store_pool(runtime_store(world), id->schema), entity_slot(entity.bits))) {
        return fail_absent(world, entity, id->schema);
    }
    if (world->host_api.block) {
        host_block_put(world->host_api.block, entity_slot(entity.bits));
    }
    return TESS_OK;
}

static tess_status reach(tess_world *world, tess_entity entity, tess_id id)
{
    const ResolvedId *field = ids_get(world, id);
    if (!field || field->field == NOT_FOUND || field->kind == TESS_EVENT) {
        return guard_fail_id(world, id,
                             ids_is(world, id, TESS_COMPONENT, true) ||
                                 ids_is(world, id, TESS_RESOURCE, true),
                             "a field of a component or a resource");
    }
    return fields_reach(world, entity, field);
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
    TypeKind kind = type_of(resolved)->kind;
    if (kind_is_container(kind) || HOST_TYPES[kind] != type) {
        return fail_get(world, resolved, type);
    }
    const Pool *pool = store_pool(runtime_store(world), resolved->schema);
    *out = values_scalar_to_host(runtime_store(world), type_of(resolved),
                                 pool_get(pool, entity_slot(entity.bits), resolved->field));
    return TESS_OK;
}

tess_status fields_assign(tess_world *world, FieldRef field, uint32_t slot, tess_value value)
{
    Value converted;
    tess_status status = value_from_host(world, field, value, &converted);
    if (status != TESS_OK) {
        return status;
    }
    const Pool *pool = store_pool(runtime_store(world), field.schema);
    store_write(runtime_store(world), pool, field.field, slot, pool_row(pool, slot), converted);
    if (world->host_api.block) {
        host_block_fetch(world->host_api.block, slot);
    }
    return TESS_OK;
}

tess_status tess_set(tess_world *world, tess_entity entity, tess_id field, tess_value value)
{
    if (!guard_allows(world, MAY_WRITE)) {
        return guard_fail_access(world, true);
    }
    tess_status status = reach(world, entity, field);
    if (status != TESS_OK) {
        return status;
    }
    const ResolvedId *resolved = ids_get(world, field);
    return fields_assign(world, (FieldRef){resolved->schema, resolved->field},
                         entity_slot(entity.bits), value);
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
    tess_status status = value_from_host(world, (FieldRef){event, field->field}, given, &converted);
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
