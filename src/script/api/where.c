/* world:where, with its direct path. */
#include "ecs/where.h"

#include "script/api/aspects.h"
#include "script/api/direct_entities.h"
#include "script/api/field_arguments.h"
#include "script/api/world.h"
#include "script/arguments.h"
#include "script/errors.h"
#include "script/internals/objects.h"

#include <string.h>

/* Takes over the value, and leaves the answer in the Vm's `found`. */
static bool find(Vm *vm, FieldRef ref, Value value, const Aspect *aspect)
{
    bool found = where_find(vm->store, ref, value, aspect, &vm->found);
    value_release(where_sought_type(field_ref_declaration(ref)->type), value);
    return found;
}

/* No field equals such a handle: one that held it reads nil. */
static bool is_destroyed(const Vm *vm, Entity entity)
{
    return entity != 0 && !store_alive(vm->store, entity);
}

bool direct_world_where(Vm *vm, LuaValue *call, int count)
{
    if (count < 3 || count > 4 || !direct_is_world(vm, &call[1]) ||
        call[2].tag != TAG_SHORT_STRING || is_destroyed(vm, direct_entity(&call[3])) ||
        object_collector_is_due(layout_thread(vm->lua))) {
        return false;
    }
    const LuaString *name = call[2].string;
    FieldRef ref;
    if (strlen(name->bytes) != name->short_length ||
        !field_names_find(&vm->definition->catalog, &FIELD_FOR_WHERE, name->bytes, &ref)) {
        return false;
    }
    SmallAspect small;
    Value value;
    if ((count == 4 && !aspect_api_read(vm, &call[4], &small)) ||
        !direct_from_lua(vm, &call[3], where_sought_type(field_ref_declaration(ref)->type), NULL,
                         &(ConvertOptions){0}, &value) ||
        !find(vm, ref, value, count == 4 ? &small.aspect : NULL)) {
        return false;
    }
    const EntityList found = vm->found;
    LuaTable *list = direct_new_list(vm, found.count);
    if (!list) {
        return false;
    }
    LuaValue *items = list->array;
    for (uint32_t i = 0; i < found.count; i++) {
        direct_set(&items[i], TAG_HANDLE, found.items[i]);
    }
    direct_set(call, TAG_TABLE, (uintptr_t)list);
    return true;
}

int world_api_where(lua_State *lua)
{
    if (direct_call_try(lua, direct_world_where, 1)) {
        return 1;
    }
    Vm *vm = vm_of(lua);
    world_api_check_self(lua, "where");
    argument_check_no_surplus(lua, 4, "world:where(field, value, aspect)");
    FieldRef ref = field_argument_check(lua, &FIELD_FOR_WHERE, 2);
    if (lua_isnone(lua, 3)) {
        error_raise(lua, "world:where takes the value to look for, after the field's name");
    }
    bool has_aspect = !lua_isnoneornil(lua, 4);
    Aspect aspect = has_aspect ? aspect_api_check(lua, 4, "world:where") : (Aspect){0};
    const Field *field = field_ref_declaration(ref);
    const Type *sought = where_sought_type(field->type);
    if (sought->kind == KIND_ENTITY && is_destroyed(vm, handle_entity_at(lua, 3))) {
        lua_newtable(lua);
        return 1;
    }
    Value value;
    FieldPath field_path = {&(FieldPath){.name = ref.schema->name}, field->name, 0};
    if (!marshal_from_lua(vm, 3, sought, NULL, &(ConvertOptions){0}, &field_path, &value)) {
        error_raise_message(lua);
    }
    error_check_memory(lua, find(vm, ref, value, has_aspect ? &aspect : NULL));
    lua_createtable(lua, (int)vm->found.count, 0);
    for (uint32_t i = 0; i < vm->found.count; i++) {
        handle_push(lua, vm->found.items[i]);
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}
