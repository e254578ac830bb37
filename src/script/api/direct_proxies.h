/* What scripts do with proxies, in place and under the rules of direct_calls.h. */
#ifndef SCRIPT_API_DIRECT_PROXIES_H
#define SCRIPT_API_DIRECT_PROXIES_H

#include "script/api/direct_calls.h"
#include "script/api/proxies.h"

/* The proxy is one that proxy_in has found. `out` may be the cell of `key`. */
bool direct_proxy_index(Vm *vm, const ContainerProxy *proxy, const LuaValue *key, LuaValue *out);
bool direct_proxy_assign(Vm *vm, const ContainerProxy *proxy, const LuaValue *key,
                         const LuaValue *value);

/* The direct paths of table.insert, table.remove and pairs, with no, one and three results. They
 * decline unless the first argument is a proxy. */
bool direct_proxy_insert(Vm *vm, LuaValue *call, int count);
bool direct_proxy_remove(Vm *vm, LuaValue *call, int count);
bool direct_proxy_pairs(Vm *vm, LuaValue *call, int count);

/* That of proxy_next_item. */
bool direct_proxy_step(Vm *vm, LuaValue *call, int count);

#endif
