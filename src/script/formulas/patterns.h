/* Lua can't be interrupted within a pattern match, so a formula is refused one that might not end
 * soon. */
#ifndef SCRIPT_FORMULAS_PATTERNS_H
#define SCRIPT_FORMULAS_PATTERNS_H

#include <lua.h>

/* Wraps the functions that take patterns, in the string library on top of the stack. */
void patterns_bound(lua_State *lua);

#endif
