/* Loops over a list whose field says `on_target_destroyed: remove_item`. Such a list shrinks when
 * the loop's body destroys something, so the loop goes by a copy of its items and not by index. */
#ifndef SCRIPT_API_LIST_LOOPS_H
#define SCRIPT_API_LIST_LOOPS_H

#include "script/api/proxies.h"

/* Whether the proxy, which may be NULL, is of such a list. */
bool list_loops_apply_to(const Vm *vm, const ContainerProxy *proxy);

/* The direct path of `ipairs` and `pairs` for a list that those apply to. */
bool list_loops_begin_directly(Vm *vm, LuaValue *call);

/* Wraps `ipairs` and the proxies' `__pairs`, if the Vm may ever meet such a list. It must come
 * after the compiler has noted Lua's own `ipairs`, which it compiles inline. */
void list_loops_open(lua_State *lua);

extern const DirectCall LIST_LOOP_DIRECT_CALLS[];

#endif
