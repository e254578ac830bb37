/* The globals and the standard library that scripts get. */
#ifndef SCRIPT_SANDBOX_H
#define SCRIPT_SANDBOX_H

#include "base/suggest.h"
#include "script/vm.h"

void sandbox_open(lua_State *lua);

/* Pops a value and declares it as a global. */
void sandbox_set_global(lua_State *lua, const char *name);

/* Replaces a function of the standard library. The wrapper reaches it by sandbox_call_original. */
void sandbox_wrap(lua_State *lua, const char *library, const char *name, lua_CFunction wrapper);

int sandbox_call_original(lua_State *lua);
void sandbox_offer_globals(lua_State *lua, Suggestion *suggestion);

/* A wrapper for string.rep. It needs no Vm. */
int sandbox_bounded_rep(lua_State *lua);

#endif
