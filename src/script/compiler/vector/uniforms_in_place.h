/* Follows uniforms' sources without Lua's API, which is most of what a bail would otherwise cost.
 * Only for a state whose layout is known. */
#ifndef SCRIPT_COMPILER_VECTOR_UNIFORMS_IN_PLACE_H
#define SCRIPT_COMPILER_VECTOR_UNIFORMS_IN_PLACE_H

#include "script/compiler/vector/uniforms.h"

/* Pushes the uniform's present value. False, with nothing pushed, if that takes the API. */
bool uniforms_push_in_place(lua_State *lua, const Uniforms *uniforms, uint32_t number);

/* Brings the uniforms from `number` on up to date, and returns the first for which that takes the
 * API, or else the count. Sets *changed if an input that is read has. */
uint32_t uniforms_refresh_in_place(lua_State *lua, const Uniforms *uniforms, uint32_t number,
                                   bool *changed);

#endif
