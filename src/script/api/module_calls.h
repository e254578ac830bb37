/* The functions that built-in modules offer to scripts. */
#ifndef SCRIPT_API_MODULE_CALLS_H
#define SCRIPT_API_MODULE_CALLS_H

#include "script/api/direct_calls.h"
#include "script/vm.h"

extern const DirectCall MODULE_DIRECT_CALLS[];

void module_calls_open(lua_State *lua);

/* Pushes the method that a module gives `world` under the key at that index. False if there is
 * none. */
bool module_calls_push_method(lua_State *lua, int key);

/* The name of the module that would declare that global, or NULL. */
const char *module_calls_provider(const Vm *vm, const char *global);

#endif
