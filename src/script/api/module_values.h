/* The arguments and results of modules' functions, to and from Lua's values. */
#ifndef SCRIPT_API_MODULE_VALUES_H
#define SCRIPT_API_MODULE_VALUES_H

#include "module/call.h"
#include "script/vm.h"

/* Raises if it doesn't suit the parameter. What it points to is on the stack or in the call's
 * arena. */
Variant module_value_check(lua_State *lua, int index, const ModuleFunction *function,
                           const Parameter *parameter);

void module_value_push(lua_State *lua, const Variant *variant);

#endif
