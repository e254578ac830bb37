/* Reading and writing a number or a bool is the hottest path that the Lua VM has. These do that
 * with no call, and leave all else, and every error, to the general metamethods. */
#include "script/api/handles.h"
#include "script/api/names.h"
#include "script/internals/layout.h"
#include "script/vm.h"
#include "types/scalar.h"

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
 * running. NULL if the key or the handle is bad. */
static inline const Column *find_column(const Vm *vm, SchemaBinding *binding, uint64_t handle,
                                        const LuaValue *key)
{
    uint32_t field = api_names_find_field(binding, key->string);
    if (key->tag != TAG_SHORT_STRING || field == NOT_FOUND) {
        return NULL;
    }
    bool is_recent =
        binding->recent_handle == handle && binding->recent_version == vm->store->structure_version;
    if (!is_recent && !find_row(vm, binding, handle)) {
        return NULL;
    }
    return &binding->columns[field];
}

static inline int index_entity(lua_State *lua, const Vm *vm, Entity entity, LuaValue *cell)
{
    if (cell->tag != TAG_SHORT_STRING) {
        return handle_index(lua);
    }
    const Key *key = api_names_find_key(&vm->entity_keys, cell->string);
    uint64_t handle = handle_of_component(entity, key->number);
    if (!find_row(vm, &vm->bindings[SCHEMA_COMPONENT].items[key->number], handle)) {
        return handle_index_entity_otherwise(lua, key, entity);
    }
    cell->bits = handle;
    cell->tag = TAG_HANDLE;
    return 1;
}

static inline bool read_cell(const Column *column, uint32_t row, LuaValue *out)
{
    TypeKind kind = column->kind;
    if (kind_is_real(kind)) {
        out->real = kind == KIND_F32 ? ((const float *)column->cells)[row]
                                     : ((const double *)column->cells)[row];
        out->tag = TAG_FLOAT;
    } else if (kind_is_integer(kind)) {
        out->integer = kind == KIND_I32 ? ((const int32_t *)column->cells)[row]
                                        : ((const int64_t *)column->cells)[row];
        out->tag = TAG_INTEGER;
    } else if (kind == KIND_BOOL) {
        out->tag = ((const uint8_t *)column->cells)[row] ? TAG_TRUE : TAG_FALSE;
    } else {
        return false;
    }
    return true;
}

/* The result takes the key's cell, which is the top one. */
int handle_index_in_place(lua_State *lua)
{
    ASSERT(vm_of(lua)->knows_layout && lua_gettop(lua) == 2);
    LuaValue *key = layout_thread(lua)->top - 1;
    uint64_t handle = key[-1].bits;
    const Vm *vm = vm_of(lua);
    if (handle <= HANDLE_ENTITY_MASK) {
        return index_entity(lua, vm, handle, key);
    }
    SchemaBinding *binding = handle_binding(vm, handle);
    const Column *column = find_column(vm, binding, handle, key);
    if (!column || !read_cell(column, binding->recent_row, key)) {
        return handle_index(lua);
    }
    return 1;
}

/* False for a value that needs a closer look. */
static inline bool write_cell(const Column *column, uint32_t row, const LuaValue *value)
{
    TypeKind kind = column->kind;
    double real = NAN;
    if (value->tag == TAG_FLOAT) {
        real = value->real;
    } else if (value->tag == TAG_INTEGER) {
        real = (double)value->integer;
    }
    if (kind == KIND_F32 && fabs(real) <= F32_LARGEST) {
        ((float *)column->cells)[row] = (float)real;
    } else if (kind == KIND_FLOAT && !isnan(real)) {
        ((double *)column->cells)[row] = real;
    } else if (value->tag == TAG_INTEGER && kind == KIND_INT) {
        ((int64_t *)column->cells)[row] = value->integer;
    } else if (value->tag == TAG_INTEGER && kind == KIND_I32 && value->integer >= INT32_MIN &&
               value->integer <= INT32_MAX) {
        ((int32_t *)column->cells)[row] = (int32_t)value->integer;
    } else if ((value->tag == TAG_TRUE || value->tag == TAG_FALSE) && kind == KIND_BOOL) {
        ((uint8_t *)column->cells)[row] = value->tag == TAG_TRUE;
    } else {
        return false;
    }
    return true;
}

int handle_assign_in_place(lua_State *lua)
{
    ASSERT(vm_of(lua)->knows_layout && lua_gettop(lua) == 3);
    const LuaValue *value = layout_thread(lua)->top - 1;
    uint64_t handle = value[-2].bits;
    const Vm *vm = vm_of(lua);
    if (handle <= HANDLE_ENTITY_MASK || vm->drawing) {
        return handle_assign(lua);
    }
    SchemaBinding *binding = handle_binding(vm, handle);
    const Column *column = find_column(vm, binding, handle, &value[-1]);
    if (!column || !write_cell(column, binding->recent_row, value)) {
        return handle_assign(lua);
    }
    store_note_write(vm->store, binding->pool, (uint32_t)(column - binding->columns),
                     entity_slot(handle), binding->recent_row);
    return 0;
}
