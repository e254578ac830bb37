/* Fields that a script names in its arguments. */
#ifndef SCRIPT_API_FIELD_ARGUMENTS_H
#define SCRIPT_API_FIELD_ARGUMENTS_H

#include "ecs/field_names.h"
#include "script/vm.h"

/* As field_names_find, but it raises why not. */
FieldRef field_argument_check_name(lua_State *lua, const FieldDemand *demand, const char *name);

/* The same for the string at `index`. */
FieldRef field_argument_check(lua_State *lua, const FieldDemand *demand, int index);

#endif
