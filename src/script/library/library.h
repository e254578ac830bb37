/* What takes the place of functions of Lua's library, or runs ahead of them: so that runs repeat,
 * so that they take proxies, or for speed. */
#ifndef SCRIPT_LIBRARY_LIBRARY_H
#define SCRIPT_LIBRARY_LIBRARY_H

#include "script/api/direct_calls.h"

enum {
    LIBRARY_STOCK_CALLS = 25
};

/* What a Vm's direct paths need. The registry keeps each object alive. */
typedef struct Library {
    LuaTable *iterators;  /* See pairs.c. */
    LuaTable *traversals; /* See next.c. */
    lua_Integer caller;   /* Where `next` is called from. Whoever takes its direct path sets it. */
    const LuaTable *string_metatable;
    const LuaString *pairs_key;
    const LuaString *metatable_key;
    const LuaString *tostring_key;
    const LuaString *finalizer_key;
    const LuaString *less_key;
    const LuaString *count_key;       /* The "n" of table.pack. */
    const LuaString *number_types[2]; /* "integer" and "float". */
    DirectCall stock_calls[LIBRARY_STOCK_CALLS + 1];
} Library;

/* After sandbox_open. */
void library_open(lua_State *lua);

/* Its parts, one for each file. */
void library_open_next(lua_State *lua);
void library_open_pairs(lua_State *lua);
void library_open_sort(lua_State *lua);
void library_open_stock_calls(lua_State *lua);
void library_open_strings(lua_State *lua);
void library_open_tables(lua_State *lua);

extern const DirectCall NEXT_DIRECT_CALLS[];
extern const DirectCall PAIRS_DIRECT_CALLS[];
extern const DirectCall STRING_DIRECT_CALLS[];
extern const DirectCall TABLE_DIRECT_CALLS[];

int library_next(lua_State *lua);

/* For a `next(t)` whose one result is only tested, for truth or against nil. */
extern const DirectCall NEXT_TO_TEST;

/* The iterator of a `for` over `pairs(t)`. Its upvalue is a key list. */
int library_pairs_step(lua_State *lua);

/* The rest is what the parts share. */

/* After a step's direct path: its results are a key and a value, or one nil. */
int library_count_results(lua_State *lua);

/* Pushes an object that was made in place, and then gives the collector its step, so that a weak
 * cache keeps the object. If that is NULL, it collects all garbage and returns false. */
bool library_push_made(lua_State *lua, void *object, LuaTag tag);

void library_push_weak_metatable(lua_State *lua, const char *mode);

/* `size` is that of its array. */
LuaTable *library_register_weak_table(lua_State *lua, const void *key, const char *mode, int size);

/* As layout_copy, for a table's cell, which may be empty or NULL. */
static inline void library_copy_item(LuaValue *to, const LuaValue *cell)
{
    if (cell && !layout_is_nil(cell)) {
        layout_copy(to, cell);
    } else {
        to->tag = TAG_NIL;
    }
}

/* Returns true, for a direct path to pass on. */
static inline bool library_give_integer(LuaValue *result, int64_t integer)
{
    layout_copy(result, &(LuaValue){.integer = integer, .tag = TAG_INTEGER});
    return true;
}

/* NULL unless the value is a table with no metatable. */
static inline LuaTable *library_plain_table(const LuaValue *value)
{
    return value->tag == TAG_TABLE && !value->table->metatable ? value->table : NULL;
}

#endif
