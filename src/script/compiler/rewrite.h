/* Each chunk is changed in two ways as it is loaded, so that the VM and compiled code agree.
 *
 * Lua's VM doesn't note where a function is before it makes a table, so a lack of memory there is
 * blamed on an earlier line. Early releases of 5.4 do the same with an integer `%` or `//` by zero.
 * Compiled code knows the true line, and marks let the VM know it too.
 *
 * The faults of Lua's code generator that repairs.h describes are corrected. */
#ifndef SCRIPT_COMPILER_REWRITE_H
#define SCRIPT_COMPILER_REWRITE_H

#include <lua.h>

/* Replaces the chunk on top of the stack, which has just been loaded. It never raises: a chunk
 * stays as it is if memory is short, and gets no marks if it is too large for them. */
void rewrite_chunk(lua_State *lua);

#endif
