/* Aspects as scripts write them. */
#ifndef SCRIPT_API_ASPECTS_H
#define SCRIPT_API_ASPECTS_H

#include "script/vm.h"

void aspect_api_open(lua_State *lua);

/* From a table or an aspect. It is valid until the next call. */
Aspect aspect_api_check(lua_State *lua, int index, const char *what);

typedef struct SmallAspect {
    Aspect aspect; /* It borrows the steps. */
    AspectStep steps[SMALL_ASPECT_STEPS];
} SmallAspect;

/* The same, under the rules of direct_calls.h. There must be a world. */
bool aspect_api_read(const Vm *vm, const LuaValue *value, SmallAspect *out);

#endif
