/* Follows uniforms' sources without Lua's API, which is most of what a bail would otherwise cost.
 * Only for a state whose layout is known. */
#ifndef SCRIPT_COMPILER_VECTOR_UNIFORMS_IN_PLACE_H
#define SCRIPT_COMPILER_VECTOR_UNIFORMS_IN_PLACE_H

#include "script/compiler/vector/uniforms.h"

/* Pushes the uniform's present value. False, with nothing pushed, if that takes the API. */
bool uniforms_push_in_place(lua_State *lua, const Uniforms *uniforms, uint32_t number);

/* The first from `number` on that may no longer be what it is on the stack, or else the count. */
uint32_t uniforms_next_doubtful(lua_State *lua, const Uniforms *uniforms, uint32_t number);

#endif
