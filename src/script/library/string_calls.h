/* Direct paths to functions of `string` that stay Lua's own. See direct_calls.h. */
#ifndef SCRIPT_LIBRARY_STRING_CALLS_H
#define SCRIPT_LIBRARY_STRING_CALLS_H

#include "script/api/direct_calls.h"

bool direct_string_byte(Vm *vm, LuaValue *call, int count);
bool direct_string_char(Vm *vm, LuaValue *call, int count);
bool direct_string_find(Vm *vm, LuaValue *call, int count);
bool direct_string_len(Vm *vm, LuaValue *call, int count);
bool direct_string_lower(Vm *vm, LuaValue *call, int count);
bool direct_string_rep(Vm *vm, LuaValue *call, int count);
bool direct_string_sub(Vm *vm, LuaValue *call, int count);
bool direct_string_upper(Vm *vm, LuaValue *call, int count);

#endif
