/* Joining strings and numbers. */
#ifndef SCRIPT_COMPILER_NATIVE_CONCAT_H
#define SCRIPT_COMPILER_NATIVE_CONCAT_H

#include "script/internals/layout.h"

/* As lua_concat, but without making a string of each integer on the way. */
void concat_values(lua_State *lua, int count);

/* Puts the result in the first value's cell, under the rules of objects.h. False leaves it to
 * concat_values. */
bool concat_in_place(LuaThread *thread, LuaValue *values, int count);

#endif
