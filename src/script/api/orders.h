/* `order_by` as scripts write it, and the loops of world:each that have one. */
#ifndef SCRIPT_API_ORDERS_H
#define SCRIPT_API_ORDERS_H

#include "ecs/order.h"
#include "script/vm.h"

/* From the table's key `order_by`, which may be absent. */
Order order_api_check(lua_State *lua, int table);

/* Pushes the iterator of world:each, for the aspect at 2 and the options at 3. */
int order_api_each(lua_State *lua);

#endif
