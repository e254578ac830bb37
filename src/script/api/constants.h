/* The global `constants`, and other data that scripts may read and not change. */
#ifndef SCRIPT_API_CONSTANTS_H
#define SCRIPT_API_CONSTANTS_H

#include "script/internals/layout.h"
#include "script/vm.h"

void constants_api_open(lua_State *lua);

/* Once the compiler is open, shows it the Lua code that these tables use. */
void constants_api_compile(lua_State *lua);

/* Fills it from the Vm's definition. */
void constants_api_bind(lua_State *lua);

/* A list or a map is pushed as a read-only table, and a link as the entity that `slot` sees.
 * `why_not` is the message for a write, and must be static. */
void constants_api_push(lua_State *lua, Datum datum, uint32_t slot, const char *why_not);

/* A read-only table is empty to raw access, so whoever reads tables that way calls this first. If
 * the value is one, it is replaced by the table that it shows. Never raises. */
void constants_api_unwrap(lua_State *lua, int index);

/* The same in place: the table that it shows, or NULL. No script may get hold of that. */
const LuaValue *constants_api_contents(const LuaTable *table);

/* For direct calls that decline such a table. */
static inline bool constants_api_may_be_read_only(const LuaTable *table)
{
    return table->metatable && layout_array_size(table) == 0 && layout_node_count(table) == 1 &&
           layout_is_nil((const LuaValue *)table->nodes);
}

#endif
