/* `require`, and where it looks for modules. */
#ifndef SCRIPT_REQUIRE_H
#define SCRIPT_REQUIRE_H

#include "script/vm.h"

int require_module(lua_State *lua);

/* Pushes lib/vec for lib.vec. NULL, with nothing pushed, if that is no module's name. */
const char *require_push_stem(lua_State *lua, const char *name);

/* Looks for STEM.lua beside the requiring file and then beside the scene, then likewise for
 * STEM/init.lua, and pushes each path that it tries. If true, the last is the module's. */
bool require_find_file(lua_State *lua, const char *requirer, const char *stem);

void require_forget_modules(lua_State *lua);

#endif
