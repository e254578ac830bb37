/* The globals that only the console and test files have. */
#ifndef SCRIPT_CONSOLE_CONSOLE_H
#define SCRIPT_CONSOLE_CONSOLE_H

#include <lua.h>

void console_open(lua_State *lua);
void console_open_library(lua_State *lua);
void console_open_tests(lua_State *lua);

int console_log_changes(lua_State *lua);

/* One of those that console.lua returns. */
void console_push_function(lua_State *lua, const char *name);

#endif
