/* Indexing handles, proxies and `world` in place, under the rules of direct_calls.h. Neither
 * destroys an entity, removes a component or changes a table that a script can see. */
#ifndef SCRIPT_API_DIRECT_VALUES_H
#define SCRIPT_API_DIRECT_VALUES_H

#include "script/api/proxies.h"
#include "script/internals/layout.h"

/* What __index and __newindex do. False, for any object and key, leaves it to them. `out` may be
 * the cell of `object` or of `key`. */
bool direct_index(Vm *vm, const LuaValue *object, const LuaValue *key, LuaValue *out);
bool direct_assign(Vm *vm, const LuaValue *object, const LuaValue *key, const LuaValue *value);

/* The same for the running metamethod. If true, __index returns 1 and __newindex 0. */
bool direct_try_index(lua_State *lua);
bool direct_try_assign(lua_State *lua);

/* Tells the store that the proxy's container was changed in place. */
void direct_note_edit(Vm *vm, const ContainerProxy *proxy);

#endif
