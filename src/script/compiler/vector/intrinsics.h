/* The C functions that a kernel can do. */
#ifndef SCRIPT_COMPILER_VECTOR_INTRINSICS_H
#define SCRIPT_COMPILER_VECTOR_INTRINSICS_H

#include "script/compiler/vector/translation.h"

typedef struct Values {
    Symbol **items;
    uint32_t count;
} Values;

/* Notes the standard functions that kernels can do, before any script can replace them. */
void intrinsics_open(lua_State *lua);

/* Says of the function on top of the stack that it changes nothing, and that it returns one value,
 * which no kernel's stores can change. */
void intrinsics_declare_look_up(lua_State *lua);

/* Calls something that isn't a Lua function. False if all lanes bailed. */
bool intrinsics_call(Translation *t, const Flow *flow, const Symbol *function, Values arguments,
                     Values *results);

#endif
