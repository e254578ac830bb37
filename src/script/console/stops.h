/* A script that has stopped, at `breakpoint()` or at an error, for the host's prompt. Statements
 * then run in the scripts' own Lua state, on top of the stopped function's frame. */
#ifndef SCRIPT_CONSOLE_STOPS_H
#define SCRIPT_CONSOLE_STOPS_H

#include "script/vm.h"

struct Stop {
    lua_Debug frame;   /* The innermost Lua function's. */
    const Vm *console; /* Whose globals statements may read. */
    bool may_assign;   /* No compiled code will go on with what it knew of the locals. */
    bool continues;
};

/* Adds `breakpoint`, and to a console `continue`. */
void stops_open(lua_State *lua);

/* For the message handler. `error` is the report, rendered. Never raises. */
void stops_at_error(Vm *vm, const char *error);

/* Pushes the _ENV of a statement at a stop. */
void stops_push_scope(lua_State *lua);

/* A Lua function that returns a new table of the stopped function's variables, if there is one. */
int stops_copy_variables(lua_State *lua);

#endif
