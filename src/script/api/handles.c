/* Indexing entities, components and resources. */
#include "script/api/handles.h"

#include "base/suggest.h"
#include "ecs/enabled.h"
#include "instance/entity_paths.h"
#include "instance/link_scope.h"
#include "script/api/entity.h"
#include "script/api/marshal.h"
#include "script/api/names.h"
#include "script/arguments.h"
#include "script/errors.h"
#include "script/vm.h"
#include "types/explain.h"

#include <string.h>

bool handle_locate(Vm *vm, uint64_t handle, Pool **pool, uint32_t *row)
{
    ASSERT(handle > HANDLE_ENTITY_MASK);
    const SchemaBinding *binding = handle_binding(vm, handle);
    Entity entity = handle & HANDLE_ENTITY_MASK;
    if (handle_is_present(vm, binding, handle)) {
        *pool = binding->pool;
        *row = pool_row(*pool, entity_slot(handle));
        return true;
    }
    Buffer *message = error_message(vm);
    if (!binding->pool) {
        buffer_format(message, "%s is no longer declared", binding->name);
    } else if (!store_alive(vm->store, entity)) {
        buffer_format(message, "this %s is of an entity that has been destroyed", binding->name);
    } else {
        buffer_format(message, "this %s has been removed from entity ", binding->name);
        entity_path_describe(vm->instance, entity, message);
    }
    return false;
}

static Pool *check_located(lua_State *lua, uint64_t handle, uint32_t *row)
{
    Pool *pool;
    if (!handle_locate(vm_of(lua), handle, &pool, row)) {
        error_raise_message(lua);
    }
    return pool;
}

/* The index of the field that the metamethod's key names. */
static uint32_t check_field(lua_State *lua, uint64_t handle)
{
    const SchemaBinding *binding = handle_binding(vm_of(lua), handle);
    uint32_t field = api_names_find_field(binding, lua_topointer(lua, 2));
    if (field == NOT_FOUND) {
        const Schema *schema = binding->schema;
        const char *name = argument_check_string(lua, 2, schema->name, "a field's name for a key");
        explain_unknown_field(&schema->record, &(FieldPath){.name = schema->name}, name,
                              error_message(vm_of(lua)));
        error_raise_message(lua);
    }
    return field;
}

static _Noreturn void raise_bad_member(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    const Catalog *catalog = &vm_world(lua)->definition->catalog;
    const char *name = argument_check_string(lua, 2, "an entity", "a component's name for a key");
    Suggestion suggestion = suggestion_for(name);
    for (const Api *api = ENTITY_API; api->name; api++) {
        suggestion_offer(&suggestion, api->name);
    }
    const Schema *owner = NULL;
    for (uint32_t i = 0; i < catalog->schemas[SCHEMA_COMPONENT].count; i++) {
        const Schema *schema = catalog->schemas[SCHEMA_COMPONENT].items[i];
        suggestion_offer(&suggestion, schema->name);
        if (!owner && type_find_field(&schema->record, name, strlen(name)) != NOT_FOUND) {
            owner = schema;
        }
    }
    bool exact = suggestion.nearest && suggestion.distance == 0;
    if (name[0] >= 'A' && name[0] <= 'Z' && !exact) {
        explain_unknown_schema(catalog, SCHEMA_COMPONENT, name, error_message(vm));
        error_raise_message(lua);
    }
    if (owner && !exact) {
        error_raise(lua, "an entity has no '%s'; did you mean its '%s.%s'?", name, owner->name,
                    name);
    }
    error_raise(lua, "an entity has no '%s'%s", name, suggestion_hint(&suggestion));
}

/* For a key that names no component that it has. */
static int index_entity_otherwise(lua_State *lua, const Key *key, Entity entity)
{
    vm_world(lua);
    if (key->method) {
        lua_pushcfunction(lua, key->method);
        return 1;
    }
    if (key->getter) {
        return key->getter(lua);
    }
    if (key->number == 0) {
        raise_bad_member(lua);
    }
    if (!store_alive(vm_of(lua)->store, entity)) {
        error_raise(
            lua,
            "can't read '%s' of an entity that has been destroyed; test it with :alive() first",
            lua_tostring(lua, 2));
    }
    lua_pushnil(lua);
    return 1;
}

static int index_entity(lua_State *lua, Entity entity)
{
    const Vm *vm = vm_of(lua);
    const Key *key = api_names_find_key(&vm->entity_keys, lua_topointer(lua, 2));
    uint64_t handle = handle_of_component(entity, key->number);
    if (!handle_is_present(vm, handle_binding(vm, handle), handle)) {
        return index_entity_otherwise(lua, key, entity);
    }
    handle_push(lua, handle);
    return 1;
}

static int push_field(lua_State *lua, uint64_t handle, const Pool *pool, uint32_t row,
                      uint32_t field)
{
    const Column *column = &pool->columns[field];
    ProxyOrigin origin = {
        .name = pool->schema->record.fields[field].name, .owner = handle, .field = field};
    marshal_to_lua(lua, column->type, column_get(column, row), &origin);
    return 1;
}

int handle_index(lua_State *lua)
{
    uint64_t handle = (uintptr_t)lua_touserdata(lua, 1);
    if (handle <= HANDLE_ENTITY_MASK) {
        return index_entity(lua, handle);
    }
    uint32_t row;
    const Pool *pool = check_located(lua, handle, &row);
    return push_field(lua, handle, pool, row, check_field(lua, handle));
}

static int set_parent(lua_State *lua, Entity entity)
{
    Store *store = &vm_world_to_change(lua)->ecs.store;
    Entity parent = handle_entity_at(lua, 3);
    if (parent == 0 && !lua_isnil(lua, 3)) {
        argument_error(lua, 3, "'parent'", "an entity or nil");
    }
    if (!store_alive(store, entity) || (parent != 0 && !store_alive(store, parent))) {
        error_raise(lua, "can't set 'parent': %s has been destroyed",
                    store_alive(store, entity) ? "the parent" : "the entity");
    }
    uint32_t slot = entity_slot(entity);
    if (hierarchy_contains(&store->hierarchy, slot, entity_slot(parent))) {
        error_raise(lua, "this 'parent' would make the entity its own ancestor");
    }
    if (hierarchy_node(&store->hierarchy, slot).parent != entity_slot(parent)) {
        error_check_memory(lua, enabled_set_parent(store, slot, entity_slot(parent)));
    }
    return 0;
}

static int set_enabled(lua_State *lua, Entity entity)
{
    Store *store = &vm_world_to_change(lua)->ecs.store;
    if (!lua_isboolean(lua, 3)) {
        argument_error(lua, 3, "'enabled'", "true or false");
    }
    if (!store_alive(store, entity)) {
        error_raise(lua, "can't set 'enabled': the entity has been destroyed");
    }
    error_check_memory(lua, enabled_set(store, entity_slot(entity), lua_toboolean(lua, 3)));
    return 0;
}

static int assign_to_entity(lua_State *lua, Entity entity)
{
    const Key *key = api_names_find_key(&vm_of(lua)->entity_keys, lua_topointer(lua, 2));
    if (!key->interned) {
        raise_bad_member(lua);
    }
    const char *name = lua_tostring(lua, 2);
    if (key->number != 0) {
        error_raise(lua,
                    lua_isnil(lua, 3)
                        ? "'%s' can't be assigned; write e:remove(\"%s\")"
                        : "'%s' can't be assigned; set its fields, or write e:add(\"%s\", {...})",
                    name, name);
    }
    if (strcmp(name, "enabled") == 0) {
        return set_enabled(lua, entity);
    }
    if (strcmp(name, "parent") != 0) {
        error_raise(lua, "an entity's '%s' can't be assigned", name);
    }
    return set_parent(lua, entity);
}

static int assign_to_field(lua_State *lua, const Pool *pool, uint32_t slot, uint32_t field)
{
    const Column *column = &pool->columns[field];
    LinkScope scope;
    ConvertOptions options = {.resolver = link_scope_init(&scope, vm_world_to_change(lua), slot)};
    FieldPath field_path = {&(FieldPath){.name = pool->schema->name},
                            pool->schema->record.fields[field].name, 0};
    Value value;
    if (!marshal_from_lua(vm_of(lua), 3, column->type, NULL, &options, &field_path, &value)) {
        error_raise_message(lua);
    }
    store_write(vm_of(lua)->store, pool, field, slot, pool_row(pool, slot), value);
    return 0;
}

int handle_assign(lua_State *lua)
{
    uint64_t handle = (uintptr_t)lua_touserdata(lua, 1);
    if (handle <= HANDLE_ENTITY_MASK) {
        return assign_to_entity(lua, handle);
    }
    uint32_t row;
    const Pool *pool = check_located(lua, handle, &row);
    uint32_t field = check_field(lua, handle);
    return assign_to_field(lua, pool, entity_slot(handle), field);
}

static int next_field(lua_State *lua)
{
    uint64_t handle = handle_at(lua, lua_upvalueindex(1));
    uint32_t row;
    const Pool *pool = check_located(lua, handle, &row);
    lua_settop(lua, 2);
    uint32_t field =
        api_names_find_field(handle_binding(vm_of(lua), handle), lua_topointer(lua, 2)) + 1;
    if (field >= pool->column_count) {
        return 0;
    }
    lua_pushstring(lua, pool->schema->record.fields[field].name);
    return 1 + push_field(lua, handle, pool, row, field);
}

static int handle_pairs(lua_State *lua)
{
    if (handle_entity_at(lua, 1)) {
        error_raise(lua, "pairs takes a component, not an entity");
    }
    lua_settop(lua, 1);
    lua_pushcclosure(lua, next_field, 1);
    return 1;
}

static int handle_to_string(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    uint64_t handle = handle_at(lua, 1);
    Pool *pool;
    uint32_t row;
    buffer_clear(&vm->text);
    if (handle <= HANDLE_ENTITY_MASK) {
        buffer_add(&vm->text, "entity ");
        entity_path_describe(vm_world(lua), handle, &vm->text);
    } else if (handle_locate(vm, handle, &pool, &row)) {
        buffer_format(&vm->text, "%s {", pool->schema->name);
        for (uint32_t i = 0; i < pool->column_count; i++) {
            buffer_format(&vm->text, "%s%s: ", i > 0 ? ", " : "",
                          pool->schema->record.fields[i].name);
            value_describe(&vm->text, pool->columns[i].type, column_get(&pool->columns[i], row));
        }
        buffer_add(&vm->text, "}");
    } else {
        buffer_format(&vm->text, "%s (gone)", handle_binding(vm, handle)->name);
    }
    return vm_push_text(lua, &vm->text);
}

void handle_open(lua_State *lua)
{
    bool in_place = vm_of(lua)->knows_layout;
    const luaL_Reg functions[] = {
        {"__index", in_place ? handle_index_in_place : handle_index},
        {"__newindex", in_place ? handle_assign_in_place : handle_assign},
        {"__pairs", handle_pairs},
        {"__tostring", handle_to_string},
        {NULL, NULL},
    };
    handle_push(lua, 0);
    vm_new_metatable(lua, "handle", functions);
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);
}
