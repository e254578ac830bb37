/* Raising errors in Lua, at the line of the script that is running. */
#ifndef SCRIPT_ERRORS_H
#define SCRIPT_ERRORS_H

#include "script/vm.h"

/* In the registry: the last error that error_raise_rendered raised. */
#define RENDERED_ERROR "tessera.rendered"

/* The emptied message, to be filled and then raised. */
Buffer *error_message(Vm *vm);

_Noreturn void error_raise_message(lua_State *lua);
_Noreturn void error_raise(lua_State *lua, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void error_raise_out_of_memory(lua_State *lua);

static inline void error_check_memory(lua_State *lua, bool succeeded)
{
    if (!succeeded) {
        error_raise_out_of_memory(lua);
    }
}

/* As luaL_checkstack, which would call a lack of memory an overflow. */
void error_check_stack(lua_State *lua, int cells);

/* Raises errors that are rendered already. */
_Noreturn void error_raise_rendered(lua_State *lua, const char *rendered);

/* Fills the message and returns false. */
bool error_fail_out_of_memory(Vm *vm);

/* The innermost Lua function from that level on: C functions such as pcall may stand in between. */
bool error_find_lua_frame(lua_State *lua, int *level, lua_Debug *frame);

const char *error_out_of_memory_text(const Vm *vm, char *text, size_t size);

#endif
