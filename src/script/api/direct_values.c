/* Reading and writing a field is the hottest path that the Lua VM has, so all here is inlined into
 * the metamethods too. */
#include "script/api/direct_values.h"

#include "instance/link_scope.h"
#include "script/api/direct_entities.h"
#include "script/api/direct_marshal.h"
#include "script/api/direct_proxies.h"

static inline bool find_row(const Vm *vm, SchemaBinding *binding, uint64_t handle)
{
    if (!handle_is_present(vm, binding, handle)) {
        return false;
    }
    binding->recent_handle = handle;
    binding->recent_version = vm->store->structure_version;
    binding->recent_row = pool_row(binding->pool, entity_slot(handle));
    return true;
}

/* The binding's recent row is then the handle's: a script mostly uses a component several times
 * running. NOT_FOUND if the key or the handle is bad. */
static ALWAYS_INLINE uint32_t find_field(const Vm *vm, SchemaBinding *binding, uint64_t handle,
                                         const LuaValue *key)
{
    uint32_t field = api_names_find_field(binding, key->string);
    if (key->tag != TAG_SHORT_STRING || field == NOT_FOUND) {
        return NOT_FOUND;
    }
    bool is_recent =
        binding->recent_handle == handle && binding->recent_version == vm->store->structure_version;
    return is_recent || find_row(vm, binding, handle) ? field : NOT_FOUND;
}

static NOINLINE bool index_without_component(Vm *vm, Entity entity, const Key *key, LuaValue *out)
{
    if (!vm->instance) {
        return false;
    }
    if (key->method) {
        out->c_function = key->method;
        out->tag = TAG_C_FUNCTION;
        return true;
    }
    if (key->direct_getter) {
        return key->direct_getter(vm, entity, out);
    }
    if (key->number == 0 || !store_alive(vm->store, entity)) {
        return false;
    }
    out->tag = TAG_NIL;
    return true;
}

static ALWAYS_INLINE bool index_entity(Vm *vm, Entity entity, const LuaValue *name, LuaValue *out)
{
    const Key *key = direct_key(&vm->entity_keys, name);
    uint64_t handle = handle_of_component(entity, key->number);
    if (!find_row(vm, &vm->bindings[SCHEMA_COMPONENT].items[key->number], handle)) {
        return index_without_component(vm, entity, key, out);
    }
    direct_set(out, TAG_HANDLE, handle);
    return true;
}

static NOINLINE bool read_other_field(Vm *vm, uint64_t handle, uint32_t field, LuaValue *out)
{
    const SchemaBinding *binding = handle_binding(vm, handle);
    const Column *column = &binding->columns[field];
    Value value = column_get(column, binding->recent_row);
    if (direct_to_lua(vm, column->type, value, out)) {
        return true;
    }
    ProxyOrigin origin = {
        .name = binding->schema->record.fields[field].name, .owner = handle, .field = field};
    return direct_new_proxy(vm, column->type, value, &origin, out);
}

static ALWAYS_INLINE bool index_handle(Vm *vm, uint64_t handle, const LuaValue *key, LuaValue *out)
{
    if (handle <= HANDLE_ENTITY_MASK) {
        return index_entity(vm, handle, key, out);
    }
    SchemaBinding *binding = handle_binding(vm, handle);
    uint32_t field = find_field(vm, binding, handle, key);
    if (field == NOT_FOUND) {
        return false;
    }
    const Column *column = &binding->columns[field];
    if (kind_is_real(column->kind)) {
        out->real = column_get(column, binding->recent_row).real;
        out->tag = TAG_FLOAT;
    } else if (kind_is_integer(column->kind)) {
        out->integer = column_get(column, binding->recent_row).integer;
        out->tag = TAG_INTEGER;
    } else {
        return read_other_field(vm, handle, field, out);
    }
    return true;
}

static bool index_world(Vm *vm, const LuaValue *name, LuaValue *out)
{
    if (!vm->instance || name->tag != TAG_SHORT_STRING) {
        return false;
    }
    const Key *key = direct_key(&vm->world_keys, name);
    if (key->number != 0) {
        direct_set(out, TAG_HANDLE, handle_of_resource(key->number));
        return true;
    }
    if (key->interned) {
        return index_without_component(vm, 0, key, out);
    }
    const LuaValue *method = layout_field(vm->module_methods, name->string);
    if (method) {
        layout_copy(out, method);
    }
    return method != NULL;
}

bool direct_index(Vm *vm, const LuaValue *object, const LuaValue *key, LuaValue *out)
{
    if (object->tag == TAG_HANDLE) {
        return index_handle(vm, object->bits, key, out);
    }
    const ContainerProxy *proxy = proxy_in(vm, object);
    if (proxy) {
        return direct_proxy_index(vm, proxy, key, out);
    }
    return direct_is_world(vm, object) && index_world(vm, key, out);
}

static NOINLINE bool write_other_field(Vm *vm, uint64_t handle, uint32_t field,
                                       const LuaValue *value)
{
    const SchemaBinding *binding = handle_binding(vm, handle);
    uint32_t slot = entity_slot(handle);
    LinkScope scope;
    ConvertOptions options = {.resolver = link_scope_init(&scope, vm->instance, slot)};
    Value converted;
    if (!vm_may_change_at_once(vm) ||
        !direct_from_lua(vm, value, binding->columns[field].type, NULL, &options, &converted)) {
        return false;
    }
    store_write(vm->store, binding->pool, field, slot, binding->recent_row, converted);
    return true;
}

static ALWAYS_INLINE bool assign_to_handle(Vm *vm, uint64_t handle, const LuaValue *key,
                                           const LuaValue *value)
{
    if (handle <= HANDLE_ENTITY_MASK || vm->drawing || vm->is_console) {
        return false;
    }
    SchemaBinding *binding = handle_binding(vm, handle);
    uint32_t field = find_field(vm, binding, handle, key);
    if (field == NOT_FOUND) {
        return false;
    }
    const Column *column = &binding->columns[field];
    Value number;
    if (!direct_number_from_lua(column->kind, value, &number)) {
        return write_other_field(vm, handle, field, value);
    }
    column_fill(column, binding->recent_row, number);
    store_note_write(vm->store, binding->pool, field, entity_slot(handle), binding->recent_row);
    return true;
}

bool direct_assign(Vm *vm, const LuaValue *object, const LuaValue *key, const LuaValue *value)
{
    if (object->tag == TAG_HANDLE) {
        return assign_to_handle(vm, object->bits, key, value);
    }
    const ContainerProxy *proxy = proxy_in(vm, object);
    return proxy && direct_proxy_assign(vm, proxy, key, value);
}

/* The result takes the key's cell, which is the top one. */
int handle_index_in_place(lua_State *lua)
{
    ASSERT(vm_of(lua)->knows_layout && lua_gettop(lua) == 2);
    LuaValue *key = layout_thread(lua)->top - 1;
    return index_handle(vm_of(lua), key[-1].bits, key, key) ? 1 : handle_index(lua);
}

int handle_assign_in_place(lua_State *lua)
{
    ASSERT(vm_of(lua)->knows_layout && lua_gettop(lua) == 3);
    const LuaValue *value = layout_thread(lua)->top - 1;
    return assign_to_handle(vm_of(lua), value[-2].bits, &value[-1], value) ? 0 : handle_assign(lua);
}

bool direct_try_index(lua_State *lua)
{
    if (!vm_of(lua)->knows_layout) {
        return false;
    }
    ASSERT(lua_gettop(lua) == 2);
    LuaValue *key = layout_thread(lua)->top - 1;
    return direct_index(vm_of(lua), key - 1, key, key);
}

bool direct_try_assign(lua_State *lua)
{
    if (!vm_of(lua)->knows_layout) {
        return false;
    }
    ASSERT(lua_gettop(lua) == 3);
    const LuaValue *value = layout_thread(lua)->top - 1;
    return direct_assign(vm_of(lua), value - 2, value - 1, value);
}

/* A proxy may outlive its owner, and then changes only a container that the world has let go. */
void direct_note_edit(Vm *vm, const ContainerProxy *proxy)
{
    uint64_t owner = proxy->origin.owner;
    if (owner == 0) {
        return;
    }
    const SchemaBinding *binding = handle_binding(vm, owner);
    if (handle_is_present(vm, binding, owner)) {
        uint32_t slot = entity_slot(owner);
        store_note_write(vm->store, binding->pool, proxy->origin.field, slot,
                         pool_row(binding->pool, slot));
    }
}
