/* Aspects as scripts write them. */
#ifndef SCRIPT_API_ASPECTS_H
#define SCRIPT_API_ASPECTS_H

#include "script/vm.h"

void aspect_api_open(lua_State *lua);

/* From a table or an aspect. It is valid until the next call. */
Aspect aspect_api_check(lua_State *lua, int index, const char *what);

#endif
