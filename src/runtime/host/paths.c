/* The public calls that read and write inside a field, along a path of indexes and keys. */
#include "runtime/host/fields.h"
#include "runtime/host/guards.h"
#include "runtime/host/ids.h"
#include "runtime/host/values.h"

#include <inttypes.h>

/* One call's way down to a value. Each step is a call deeper, so that the names of the steps before
 * it are there for a message. */
typedef struct Walk {
    tess_world *world;
    const Pool *pool;
    uint32_t slot;
    uint32_t field;
    const tess_value *path; /* What is left of it. */
    size_t depth;
    const tess_value **out; /* NULL for a write. */
    tess_value given;
} Walk;

typedef struct Reached {
    const Store *store;
    const Type *type;
    Value value;
} Reached;

static tess_value copy_reached(Arena *arena, const void *context)
{
    const Reached *reached = context;
    return values_to_host(arena, reached->store, reached->type, reached->value);
}

static tess_value copy_row(Arena *arena, const void *context)
{
    const Walk *walk = context;
    const Type *record = &walk->pool->schema->record;
    tess_entry *entries = ARENA_NEW(arena, tess_entry, record->count);
    for (uint32_t i = 0; i < record->count; i++) {
        entries[i].key = values_text_to_host(arena, record->fields[i].name);
        entries[i].value = values_to_host(arena, runtime_store(walk->world), record->fields[i].type,
                                          pool_get(walk->pool, walk->slot, i));
    }
    return values_map_of(entries, record->count);
}

static tess_status fail_index(tess_world *world, const FieldPath *name, const Container *list,
                              int64_t index)
{
    buffer_format(values_error_at(world, name),
                  " has no item %" PRId64 ": it has %" PRIu32 ", numbered from 0", index,
                  list->count);
    return runtime_error_end(world, TESS_NOT_FOUND);
}

static tess_status fail_key(tess_world *world, const FieldPath *name, tess_value key, size_t length)
{
    Buffer *message = values_error_at(world, name);
    buffer_add(message, " has no key '");
    buffer_append(message, key.string, length);
    buffer_add(message, "'");
    return runtime_error_end(world, TESS_NOT_FOUND);
}

static bool writes_here(const Walk *walk)
{
    return !walk->out && walk->depth == 0;
}

static tess_status descend(Walk *walk, const Type *type, Value value, const FieldPath *name);

static tess_status enter_item(Walk *walk, const Type *type, Container *container, uint32_t at,
                              const FieldPath *name)
{
    const Type *item_type = type_of_item(type, at);
    if (!writes_here(walk)) {
        return descend(walk, item_type, container->items[at], name);
    }
    if (walk->given.type == TESS_NIL && type->kind != KIND_RECORD) {
        value_release(item_type, container_take(container, at));
        return TESS_OK;
    }
    Value item;
    tess_status status = values_from_host(
        walk->world, (Destination){.type = item_type, .path = name}, walk->given, &item);
    if (status == TESS_OK) {
        value_release(item_type, container->items[at]);
        container->items[at] = item;
    }
    return status;
}

static tess_status append(const Walk *walk, const Type *type, Container *list,
                          const FieldPath *name)
{
    Value item;
    tess_status status = values_from_host(
        walk->world, (Destination){.type = type->of, .path = name}, walk->given, &item);
    if (status == TESS_OK && !container_insert(list, list->count, NULL, item)) {
        value_release(type->of, item);
        return guard_fail_out_of_memory(walk->world);
    }
    return status;
}

static tess_status enter_list(Walk *walk, const Type *type, Container *list, tess_value step,
                              const FieldPath *name)
{
    if (step.type != TESS_INT) {
        buffer_add(values_error_at(walk->world, name),
                   " is a list, so a step into it is a TESS_INT");
        return runtime_error_end(walk->world, TESS_WRONG_TYPE);
    }
    const FieldPath item_name = {name, NULL, step.integer};
    if (step.integer == list->count && writes_here(walk) && walk->given.type != TESS_NIL) {
        return append(walk, type, list, &item_name);
    }
    if (step.integer < 0 || step.integer >= list->count) {
        return fail_index(walk->world, name, list, step.integer);
    }
    return enter_item(walk, type, list, (uint32_t)step.integer, &item_name);
}

static tess_status enter_map(Walk *walk, const Type *type, Container *map, tess_value step,
                             const FieldPath *name)
{
    size_t length;
    tess_status status = values_read_text(walk->world, step, &length);
    if (status != TESS_OK) {
        return status;
    }
    uint32_t at;
    if (container_find_key(map, step.string, length, &at)) {
        return enter_item(walk, type, map, at, &(FieldPath){name, string_bytes(map->keys[at]), 0});
    }
    if (!writes_here(walk)) {
        return fail_key(walk->world, name, step, length);
    }
    if (walk->given.type == TESS_NIL) {
        return TESS_OK;
    }
    return values_insert_entry(walk->world, (Destination){.type = type, .path = name}, map,
                               (tess_entry){step, walk->given});
}

static tess_status enter_record(Walk *walk, const Type *type, Container *record, tess_value step,
                                const FieldPath *name)
{
    uint32_t at;
    tess_status status = values_find_field(walk->world, type, name, step, &at);
    if (status != TESS_OK) {
        return status;
    }
    return enter_item(walk, type, record, at, &(FieldPath){name, type->fields[at].name, 0});
}

static tess_value next_step(Walk *walk)
{
    walk->depth--;
    return *walk->path++;
}

static tess_status descend(Walk *walk, const Type *type, Value value, const FieldPath *name)
{
    tess_world *world = walk->world;
    if (walk->depth == 0) {
        return values_hand_over(world, copy_reached, &(Reached){runtime_store(world), type, value},
                                walk->out);
    }
    if (!kind_is_container(type->kind)) {
        buffer_format(values_error_at(world, name),
                      " has the type %s, so the path can't go into it", KIND_NAMES[type->kind]);
        return runtime_error_end(world, TESS_WRONG_TYPE);
    }
    if (value_is_nil_variant(type, value)) {
        buffer_add(values_error_at(world, name), " is nil, so the path can't go into it");
        return runtime_error_end(world, TESS_NOT_FOUND);
    }
    if (type->kind == KIND_LIST) {
        return enter_list(walk, type, value.container, next_step(walk), name);
    }
    if (type->kind == KIND_MAP) {
        return enter_map(walk, type, value.container, next_step(walk), name);
    }
    return enter_record(walk, type_of_value(type, value), value.container, next_step(walk), name);
}

static tess_status enter_field(Walk *walk)
{
    const Schema *schema = walk->pool->schema;
    const Field *field = &schema->record.fields[walk->field];
    const FieldPath name = {&(FieldPath){.name = schema->name}, field->name, 0};
    if (writes_here(walk)) {
        return fields_assign(walk->world, (FieldRef){schema, walk->field}, walk->slot, walk->given);
    }
    tess_status status =
        descend(walk, field->type, pool_get(walk->pool, walk->slot, walk->field), &name);
    if (status == TESS_OK && !walk->out) {
        store_note_write(runtime_store(walk->world), walk->pool, walk->field, walk->slot,
                         pool_row(walk->pool, walk->slot));
    }
    return status;
}

static tess_status start(Walk *walk, tess_entity entity, tess_id id)
{
    tess_world *world = walk->world;
    const ResolvedId *resolved = ids_get(world, id);
    bool is_right_kind =
        resolved && (resolved->kind == TESS_COMPONENT || resolved->kind == TESS_RESOURCE);
    if (!is_right_kind || !resolved->schema) {
        return guard_fail_id(world, id, is_right_kind, "a component, a resource or a field of one");
    }
    tess_status status = fields_reach(world, entity, resolved);
    if (status != TESS_OK) {
        return status;
    }
    walk->pool = store_pool(runtime_store(world), resolved->schema);
    walk->slot = entity_slot(entity.bits);
    walk->field = resolved->field;
    if (walk->field != NOT_FOUND) {
        return enter_field(walk);
    }
    if (writes_here(walk)) {
        return runtime_fail(world, TESS_WRONG_TYPE,
                            "%s is written a field at a time, so name one in the id or the path",
                            resolved->name);
    }
    if (walk->depth == 0) {
        return values_hand_over(world, copy_row, walk, walk->out);
    }
    status = values_find_field(world, &resolved->schema->record,
                               &(FieldPath){.name = resolved->name}, next_step(walk), &walk->field);
    return status == TESS_OK ? enter_field(walk) : status;
}

tess_status tess_read(tess_world *world, tess_entity entity, tess_id id, const tess_value *path,
                      size_t depth, const tess_value **out)
{
    if (out) {
        *out = NULL;
    }
    bool arguments_valid = out && (path || depth == 0);
    if (!guard_allows(world, MAY_READ) || !arguments_valid) {
        return guard_fail_access(world, arguments_valid);
    }
    return start(&(Walk){world, .path = path, .depth = depth, .out = out}, entity, id);
}

tess_status tess_write(tess_world *world, tess_entity entity, tess_id id, const tess_value *path,
                       size_t depth, tess_value value)
{
    bool arguments_valid = path || depth == 0;
    if (!guard_allows(world, MAY_WRITE) || !arguments_valid) {
        return guard_fail_access(world, arguments_valid);
    }
    return start(&(Walk){world, .path = path, .depth = depth, .given = value}, entity, id);
}
