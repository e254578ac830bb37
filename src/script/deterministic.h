/* `pairs`, `next` and `table.sort`, made to give the same order in every run. */
#ifndef SCRIPT_DETERMINISTIC_H
#define SCRIPT_DETERMINISTIC_H

#include <lua.h>

void deterministic_open(lua_State *lua);

#endif
