/* Key lists through Lua's API. */
#include "script/library/key_list.h"

#include <stdlib.h>

typedef struct PlacedKey {
    SortKey key;
    lua_Integer position;
} PlacedKey;

lua_Integer key_list_get(lua_State *lua, int list, int cell)
{
    lua_rawgeti(lua, list, cell + 1);
    lua_Integer value = lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return value;
}

void key_list_set(lua_State *lua, int list, int cell, lua_Integer value)
{
    lua_pushinteger(lua, value);
    lua_rawseti(lua, list, cell + 1);
}

/* How many keys the table has, and whether they are just 1 to that. */
static lua_Integer count_keys(lua_State *lua, int table, bool *is_sequence)
{
    lua_Integer count = 0;
    lua_Unsigned highest = 0;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1), count++) {
        lua_Unsigned offset =
            lua_isinteger(lua, -2) ? (lua_Unsigned)lua_tointeger(lua, -2) - 1 : ~(lua_Unsigned)0;
        highest = offset > highest ? offset : highest;
    }
    *is_sequence = count == 0 || highest == (lua_Unsigned)count - 1;
    return count;
}

static int compare_placed(const void *a, const void *b)
{
    return key_compare(&((const PlacedKey *)a)->key, &((const PlacedKey *)b)->key);
}

/* Returns how many it found, which is fewer than `count` if a weak table has lost some. */
static lua_Integer add_sorted_keys(lua_State *lua, int list, int table, lua_Integer count)
{
    lua_createtable(lua, (int)count, 0);
    int unsorted = lua_gettop(lua);
    PlacedKey *keys = lua_newuserdatauv(lua, (size_t)count * sizeof *keys, 0);
    lua_Integer found = 0;
    for (lua_pushnil(lua); lua_next(lua, table); found++) {
        lua_pop(lua, 1);
        keys[found] = (PlacedKey){key_at(lua, -1), found + 1};
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, unsorted, found + 1);
    }
    qsort(keys, (size_t)found, sizeof *keys, compare_placed);
    for (lua_Integer i = 0; i < found; i++) {
        lua_rawgeti(lua, unsorted, keys[i].position);
        lua_rawseti(lua, list, KEY_LIST_KEYS + i + 1);
    }
    lua_pop(lua, 2);
    return found;
}

void key_list_push_new(lua_State *lua, int table)
{
    bool is_sequence;
    lua_Integer count = count_keys(lua, table, &is_sequence);
    lua_createtable(lua, KEY_LIST_KEYS + (is_sequence ? 0 : (int)count), 0);
    int list = lua_gettop(lua);
    if (!is_sequence) {
        count = add_sorted_keys(lua, list, table, count);
    }
    key_list_set(lua, list, KEY_LIST_COUNT, count);
    key_list_set(lua, list, KEY_LIST_IS_SEQUENCE, is_sequence);
}

/* The position counts from 1. */
static void push_key(lua_State *lua, int list, lua_Integer position)
{
    if (key_list_get(lua, list, KEY_LIST_IS_SEQUENCE)) {
        lua_pushinteger(lua, position);
    } else {
        lua_rawgeti(lua, list, KEY_LIST_KEYS + position);
    }
}

bool key_list_ends_with(lua_State *lua, int list, lua_Integer done, int key)
{
    if (done == 0) {
        return false;
    }
    push_key(lua, list, done);
    bool is_equal = lua_rawequal(lua, -1, key);
    lua_pop(lua, 1);
    return is_equal;
}

lua_Integer key_list_search(lua_State *lua, int list, int key)
{
    SortKey given = key_at(lua, key);
    lua_Integer low = 0;
    for (lua_Integer high = key_list_get(lua, list, KEY_LIST_COUNT); low < high;) {
        lua_Integer middle = low + (high - low) / 2;
        push_key(lua, list, middle + 1);
        SortKey listed = key_at(lua, -1);
        lua_pop(lua, 1);
        if (key_compare(&listed, &given) <= 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

int key_list_push_pair(lua_State *lua, int list, int table, lua_Integer done)
{
    lua_Integer count = key_list_get(lua, list, KEY_LIST_COUNT);
    for (; done < count; done++, lua_pop(lua, 2)) {
        push_key(lua, list, done + 1);
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, table) != LUA_TNIL) {
            key_list_set(lua, list, KEY_LIST_DONE, done + 1);
            return 2;
        }
    }
    lua_pushnil(lua);
    return 1;
}
