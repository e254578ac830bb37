/* Early releases of Lua 5.4 don't note where a function is before an integer `%` or `//`. So one by
 * zero is blamed on an earlier line, and its message overwrites variables that are still in use.
 * Compiled code knows the true line, and this lets the VM know it too. */
#ifndef SCRIPT_COMPILER_DIVISIONS_H
#define SCRIPT_COMPILER_DIVISIONS_H

#include <lua.h>

/* Replaces the chunk on top of the stack, which has just been loaded, with one that notes its place
 * before each division that may fail. It never raises: a chunk stays as it is if it is too large
 * or memory is short. */
void divisions_mark(lua_State *lua);

#endif
