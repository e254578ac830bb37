/* Data between C and any Lua state, as plain values and tables. */
#ifndef SCRIPT_FORMULAS_DATA_H
#define SCRIPT_FORMULAS_DATA_H

#include "scene/formulas/datum.h"

#include <lua.h>

/* It can raise only for text, a list or a map. */
/* From now on, the tables that data_push makes set *has_missed when they are asked for a key that
 * they lack. data_explain_miss tells of the last such key, and never raises. */
void data_open(lua_State *lua, bool *has_missed);
void data_explain_miss(lua_State *lua, Buffer *out);

void data_push(lua_State *lua, Datum datum);

/* NULL, or else what is wrong with the value. It never raises, but may take the arena's escape, and
 * after either failure the stack may have more on it. */
const char *data_read(lua_State *lua, int index, Arena *arena, Datum *out);

#endif
