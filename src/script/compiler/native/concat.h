/* Joining strings and numbers. */
#ifndef SCRIPT_COMPILER_NATIVE_CONCAT_H
#define SCRIPT_COMPILER_NATIVE_CONCAT_H

#include <lua.h>

/* As lua_concat, but without making a string of each integer on the way. */
void concat_values(lua_State *lua, int count);

#endif
