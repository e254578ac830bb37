#include "script/api/field_arguments.h"

#include "script/arguments.h"
#include "script/errors.h"

FieldRef field_argument_check_name(lua_State *lua, const FieldDemand *demand, const char *name)
{
    Vm *vm = vm_of(lua);
    FieldRef ref;
    if (!field_names_find(&vm->definition->catalog, demand, name, &ref)) {
        vm->met_unknown_name = true;
        field_names_explain(&vm->definition->catalog, demand, name, error_message(vm));
        error_raise_message(lua);
    }
    return ref;
}

FieldRef field_argument_check(lua_State *lua, const FieldDemand *demand, int index)
{
    return field_argument_check_name(
        lua, demand,
        argument_check_string(lua, index, demand->user, "a field's name, such as \"Position.x\""));
}
