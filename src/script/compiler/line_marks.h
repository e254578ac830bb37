/* Lua's VM doesn't note where a function is before it makes a table, so a lack of memory there is
 * blamed on an earlier line. Early releases of 5.4 do the same with an integer `%` or `//` by zero.
 * Compiled code knows the true line, and these marks let the VM know it too. */
#ifndef SCRIPT_COMPILER_LINE_MARKS_H
#define SCRIPT_COMPILER_LINE_MARKS_H

#include <lua.h>

/* Replaces the chunk on top of the stack, which has just been loaded, with one that has them. It
 * never raises: a chunk stays as it is if it is too large or memory is short. */
void line_marks_add(lua_State *lua);

#endif
