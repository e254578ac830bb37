/* Indexing entities, components and resources. Reading and writing a field is the hottest path that
 * the Lua VM has, so those two functions do the common case and leave all else to others. */
#include "base/scalar.h"
#include "script/vm.h"

#include <string.h>

/* These keep the rare cases' registers and stack out of the common one. */
#define APART __attribute__((noinline))
#define COLD __attribute__((noinline, cold))

static inline Binding *binding_of(const Vm *vm, uint64_t handle)
{
    uint32_t number = (uint32_t)(handle >> HANDLE_NUMBER_SHIFT);
    return number == RESOURCE_NUMBER
               ? &vm->bindings[ROLE_RESOURCE].items[(handle & HANDLE_ENTITY_MASK) >> SLOT_BITS]
               : &vm->bindings[ROLE_COMPONENT].items[number];
}

static inline uint32_t field_keyed(const Binding *binding, const void *interned)
{
    for (uint32_t i = 0; i < binding->key_count; i++) {
        if (binding->keys[i] == interned) {
            return i;
        }
    }
    return NOT_FOUND;
}

static inline bool is_present(const Vm *vm, const Pool *pool, uint64_t handle)
{
    uint32_t slot = entity_slot(handle);
    return pool_has(pool, slot) &&
           (slot == RESOURCE_SLOT || vm->store->entities.slots.items[slot].stamp ==
                                         (handle & HANDLE_ENTITY_MASK) >> SLOT_BITS);
}

bool handle_locate(Vm *vm, uint64_t handle, Pool **pool, uint32_t *row)
{
    const Binding *binding = binding_of(vm, handle);
    Entity entity = handle & HANDLE_ENTITY_MASK;
    if (binding->pool && is_present(vm, binding->pool, handle)) {
        *pool = binding->pool;
        *row = pool_row(*pool, entity_slot(handle));
        return true;
    }
    Buffer *message = vm_message(vm);
    if (!binding->pool) {
        buffer_format(message, "%s is no longer declared", binding->name);
    } else if (!store_alive(vm->store, entity)) {
        buffer_format(message, "this %s is of an entity that has been destroyed", binding->name);
    } else {
        buffer_format(message, "this %s has been removed from entity ", binding->name);
        live_describe(vm->live, entity, message);
    }
    return false;
}

static Pool *check_located(lua_State *lua, uint64_t handle, uint32_t *row)
{
    Pool *pool;
    if (!handle_locate(vm_of(lua), handle, &pool, row)) {
        vm_raise(lua);
    }
    return pool;
}

static COLD _Noreturn void raise_bad_field(lua_State *lua, uint64_t handle)
{
    uint32_t row;
    const Schema *schema = check_located(lua, handle, &row)->schema;
    const char *name = vm_check_string(lua, 2, schema->name, "a field's name for a key");
    record_explain_unknown(&schema->record, &(Trail){.name = schema->name}, name,
                           vm_message(vm_of(lua)));
    vm_raise(lua);
}

static _Noreturn void raise_bad_member(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    const Catalog *catalog = &vm_world(lua)->definition->catalog;
    const char *name = vm_check_string(lua, 2, "an entity", "a component's name for a key");
    Suggestion suggestion = suggestion_for(name);
    for (const Api *api = ENTITY_API; api->name; api++) {
        suggestion_offer(&suggestion, api->name);
    }
    const Schema *owner = NULL;
    for (uint32_t i = 0; i < catalog->schemas[ROLE_COMPONENT].count; i++) {
        const Schema *schema = catalog->schemas[ROLE_COMPONENT].items[i];
        suggestion_offer(&suggestion, schema->name);
        owner = !owner && type_find_field(&schema->record, name, strlen(name)) != NOT_FOUND ? schema
                                                                                            : owner;
    }
    bool exact = suggestion.nearest && suggestion.distance == 0;
    if (name[0] >= 'A' && name[0] <= 'Z' && !exact) {
        catalog_explain_unknown(catalog, ROLE_COMPONENT, name, vm_message(vm));
        vm_raise(lua);
    }
    if (owner && !exact) {
        vm_error(lua, "an entity has no '%s'; did you mean its '%s.%s'?", name, owner->name, name);
    }
    vm_error(lua, "an entity has no '%s'%s", name, suggestion_hint(&suggestion));
}

static COLD int index_entity_slowly(lua_State *lua, const Key *key, Entity entity)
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
        vm_error(
            lua,
            "can't read '%s' of an entity that has been destroyed; test it with :alive() first",
            lua_tostring(lua, 2));
    }
    lua_pushnil(lua);
    return 1;
}

/* A script mostly uses a component several times running, so its row is remembered. */
static inline bool find_row(const Vm *vm, Binding *binding, uint64_t handle)
{
    if (!binding->pool || !is_present(vm, binding->pool, handle)) {
        return false;
    }
    binding->recent_handle = handle;
    binding->recent_version = vm->store->shape_version;
    binding->recent_row = pool_row(binding->pool, entity_slot(handle));
    return true;
}

static inline int index_entity(lua_State *lua, const Vm *vm, Entity entity, const void *interned)
{
    const Key *key = key_find(&vm->entity_keys, interned);
    uint64_t handle = entity | (uint64_t)key->number << HANDLE_NUMBER_SHIFT;
    if (!find_row(vm, &vm->bindings[ROLE_COMPONENT].items[key->number], handle)) {
        return index_entity_slowly(lua, key, entity);
    }
    push_handle(lua, handle);
    return 1;
}

/* The field's index. The binding's recent row is then the handle's. */
static inline uint32_t check_field(lua_State *lua, const Vm *vm, Binding *binding, uint64_t handle,
                                   const void *interned)
{
    uint32_t field = field_keyed(binding, interned);
    if (field == NOT_FOUND || ((binding->recent_handle != handle ||
                                binding->recent_version != vm->store->shape_version) &&
                               !find_row(vm, binding, handle))) {
        raise_bad_field(lua, handle);
    }
    return field;
}

static APART int push_field(lua_State *lua, const Binding *binding, uint32_t field)
{
    const Column *column = &binding->columns[field];
    push_value(lua, column->type, column_get(column, binding->recent_row),
               binding->schema->record.fields[field].name, false);
    return 1;
}

static int index_handle(lua_State *lua)
{
    uint64_t handle = (uintptr_t)lua_touserdata(lua, 1);
    const void *interned = lua_topointer(lua, 2);
    const Vm *vm = vm_of(lua);
    if (handle <= HANDLE_ENTITY_MASK) {
        return index_entity(lua, vm, handle, interned);
    }
    Binding *binding = binding_of(vm, handle);
    uint32_t field = check_field(lua, vm, binding, handle, interned);
    const Column *column = &binding->columns[field];
    if (!kind_is_real(column->kind)) {
        return push_field(lua, binding, field);
    }
    lua_pushnumber(lua, column->kind == KIND_F32
                            ? ((const float *)column->cells)[binding->recent_row]
                            : ((const double *)column->cells)[binding->recent_row]);
    return 1;
}

static int set_parent(lua_State *lua, Entity entity)
{
    Store *store = &vm_world_to_change(lua)->world.store;
    Entity parent = to_entity(lua, 3);
    if (parent == 0 && !lua_isnil(lua, 3)) {
        vm_argument_error(lua, 3, "'parent'", "an entity or nil");
    }
    if (!store_alive(store, entity) || (parent != 0 && !store_alive(store, parent))) {
        vm_error(lua, "can't set 'parent': %s has been destroyed",
                 store_alive(store, entity) ? "the parent" : "the entity");
    }
    uint32_t slot = entity_slot(entity);
    if (parent == 0) {
        hierarchy_detach(&store->hierarchy, slot);
    } else if (hierarchy_contains(&store->hierarchy, slot, entity_slot(parent))) {
        vm_error(lua, "this 'parent' would make the entity its own ancestor");
    } else if (hierarchy_kin(&store->hierarchy, slot).parent != entity_slot(parent) &&
               !hierarchy_attach(&store->hierarchy, store->memory, slot, entity_slot(parent))) {
        vm_raise_out_of_memory(lua);
    }
    return 0;
}

static COLD int assign_to_entity(lua_State *lua, Entity entity)
{
    const Key *key = key_find(&vm_of(lua)->entity_keys, lua_topointer(lua, 2));
    if (!key->interned) {
        raise_bad_member(lua);
    }
    const char *name = lua_tostring(lua, 2);
    if (key->number != 0) {
        vm_error(lua,
                 lua_isnil(lua, 3)
                     ? "'%s' can't be assigned; write e:remove(\"%s\")"
                     : "'%s' can't be assigned; set its fields, or write e:add(\"%s\", {...})",
                 name, name);
    }
    if (strcmp(name, "parent") != 0) {
        vm_error(lua, "an entity's '%s' can't be assigned", name);
    }
    return set_parent(lua, entity);
}

static APART int assign_slowly(lua_State *lua, const Pool *pool, uint32_t slot, uint32_t field)
{
    const Column *column = &pool->columns[field];
    LinkScope scope;
    Intake intake = {.binder = link_scope_init(&scope, vm_world_to_change(lua), slot)};
    Trail trail = {&(Trail){.name = pool->schema->name}, pool->schema->record.fields[field].name,
                   0};
    Value value;
    if (!take_value(vm_of(lua), 3, column->type, NULL, &intake, &trail, &value)) {
        vm_raise(lua);
    }
    column_replace(column, pool_row(pool, slot), value);
    return 0;
}

static int assign_to_handle(lua_State *lua)
{
    uint64_t handle = (uintptr_t)lua_touserdata(lua, 1);
    if (handle <= HANDLE_ENTITY_MASK) {
        return assign_to_entity(lua, handle);
    }
    const Vm *vm = vm_of(lua);
    Binding *binding = binding_of(vm, handle);
    uint32_t field = check_field(lua, vm, binding, handle, lua_topointer(lua, 2));
    const Column *column = &binding->columns[field];
    store_touch(vm->store, entity_slot(handle));
    bool plain = kind_is_real(column->kind) && !vm->drawing && lua_type(lua, 3) == LUA_TNUMBER;
    double real = plain ? lua_tonumber(lua, 3) : NAN;
    if (!(fabs(real) <= F32_LARGEST)) {
        return assign_slowly(lua, binding->pool, entity_slot(handle), field);
    }
    if (column->kind == KIND_F32) {
        ((float *)column->cells)[binding->recent_row] = (float)real;
    } else {
        ((double *)column->cells)[binding->recent_row] = real;
    }
    return 0;
}

static int next_field(lua_State *lua)
{
    uint64_t handle = to_handle(lua, lua_upvalueindex(1));
    uint32_t row;
    const Pool *pool = check_located(lua, handle, &row);
    lua_settop(lua, 2);
    uint32_t field = field_keyed(binding_of(vm_of(lua), handle), lua_topointer(lua, 2)) + 1;
    if (field >= pool->column_count) {
        return 0;
    }
    const char *name = pool->schema->record.fields[field].name;
    lua_pushstring(lua, name);
    push_value(lua, pool->columns[field].type, column_get(&pool->columns[field], row), name, false);
    return 2;
}

static int handle_pairs(lua_State *lua)
{
    if (to_entity(lua, 1)) {
        vm_error(lua, "pairs takes a component, not an entity");
    }
    lua_settop(lua, 1);
    lua_pushcclosure(lua, next_field, 1);
    return 1;
}

static int handle_to_string(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    uint64_t handle = to_handle(lua, 1);
    Pool *pool;
    uint32_t row;
    buffer_clear(&vm->text);
    if (handle <= HANDLE_ENTITY_MASK) {
        buffer_add(&vm->text, "entity ");
        live_describe(vm_world(lua), handle, &vm->text);
    } else if (handle_locate(vm, handle, &pool, &row)) {
        buffer_format(&vm->text, "%s {", pool->schema->name);
        for (uint32_t i = 0; i < pool->column_count; i++) {
            buffer_format(&vm->text, "%s%s: ", i > 0 ? ", " : "",
                          pool->schema->record.fields[i].name);
            value_describe(&vm->text, pool->columns[i].type, column_get(&pool->columns[i], row));
        }
        buffer_add(&vm->text, "}");
    } else {
        buffer_format(&vm->text, "%s (gone)", binding_of(vm, handle)->name);
    }
    return push_text(lua, &vm->text);
}

void open_handles(lua_State *lua)
{
    static const luaL_Reg functions[] = {{"__index", index_handle},
                                         {"__newindex", assign_to_handle},
                                         {"__pairs", handle_pairs},
                                         {"__tostring", handle_to_string},
                                         {NULL, NULL}};
    push_handle(lua, 0);
    new_hidden_metatable(lua, "handle", functions);
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);
}
