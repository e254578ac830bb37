/* Checks of what scripts pass to our functions. */
#ifndef SCRIPT_ARGUMENTS_H
#define SCRIPT_ARGUMENTS_H

#include "script/vm.h"

/* "a string", "nil", "an entity" and so on. Never raises. */
void argument_describe(lua_State *lua, int index, Buffer *out);

/* "`what` takes `expected`, not ...". */
_Noreturn void argument_error(lua_State *lua, int index, const char *what, const char *expected);

/* Raises if a method was given more than its one argument, which would be ignored. */
void argument_check_single(lua_State *lua, const char *what, const char *expected);

/* Raises if anything but nil follows the argument at `last`. `usage` is the call written out. */
void argument_check_no_surplus(lua_State *lua, int last, const char *usage);

/* Whether the table's keys are just 1 to its length. */
bool argument_is_plain_list(lua_State *lua, int index);

/* A string, with no conversion from a number and no NUL in it. */
const char *argument_check_string(lua_State *lua, int index, const char *what,
                                  const char *expected);

/* Raises unless each key of the table is one of `keys`. */
void argument_check_keys(lua_State *lua, int index, const char *what, const char *const *keys,
                         size_t count);

#endif
