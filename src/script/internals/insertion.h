/* Gives tables new keys in place, under the rules of objects.h. A table grows when Lua would have
 * it grow, and to the same sizes, since those decide which border `#` finds among holes. */
#ifndef SCRIPT_INTERNALS_INSERTION_H
#define SCRIPT_INTERNALS_INSERTION_H

#include "script/internals/layout.h"

/* Whether keys of that tag can be added. */
static inline bool insertion_takes(uint8_t tag)
{
    return tag == TAG_SHORT_STRING || tag == TAG_INTEGER || tag == TAG_HANDLE || tag == TAG_TABLE ||
           tag == TAG_LUA_CLOSURE;
}

/* The key's cell, which is made, empty, if need be. The key is one that insertion_takes, and
 * the caller sees to the barriers for it and for its value. NULL leaves the work to Lua. */
LuaValue *insertion_cell(LuaThread *thread, LuaTable *table, uint64_t key, uint8_t tag);

/* Gives a table that has no nodes just one, for that short string. NULL when memory ran out. */
LuaValue *insertion_only_field(LuaThread *thread, LuaTable *table, const LuaString *name);

#endif
