/* e.params: a read-only view of an entity's parameters. */
#ifndef SCRIPT_API_PARAMS_H
#define SCRIPT_API_PARAMS_H

#include "script/vm.h"

/* The getter, for the entity at 1. */
int params_api_get(lua_State *lua);

/* If the value is such a view, it is replaced by a read-only table of the parameters. */
void params_api_unwrap(lua_State *lua, int index);

#endif
