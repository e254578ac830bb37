/* `pairs`, `next` and `table.sort`, made to repeat. Lua's own depend on a hash seed and a clock
 * that differ between processes. Keys go numbers, strings, entities, booleans, each by value; then
 * tables and functions, which have no value to go by. */
#include "script/deterministic.h"

#include "base/bytes.h"
#include "script/api/proxies.h"
#include "script/sandbox.h"
#include "script/vm.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum Rank {
    RANK_NUMBER,
    RANK_STRING,
    RANK_HANDLE,
    RANK_BOOLEAN,
    RANK_OTHER,
} Rank;

typedef struct SortKey {
    Rank rank;
    bool is_float;
    double real;
    int64_t integer; /* Or a string's length. */
    const char *bytes;
    lua_Integer position;
} SortKey;

static const char TRAVERSALS = 0;

static SortKey sort_key(lua_State *lua, int index)
{
    size_t length;
    switch (lua_type(lua, index)) {
    case LUA_TNUMBER:
        return (SortKey){RANK_NUMBER,
                         !lua_isinteger(lua, index),
                         lua_tonumber(lua, index),
                         lua_tointeger(lua, index),
                         NULL,
                         0};
    case LUA_TSTRING: {
        const char *bytes = lua_tolstring(lua, index, &length);
        return (SortKey){.rank = RANK_STRING, .integer = (int64_t)length, .bytes = bytes};
    }
    case LUA_TBOOLEAN:
        return (SortKey){.rank = RANK_BOOLEAN, .integer = lua_toboolean(lua, index)};
    default:
        return (SortKey){.rank = lua_islightuserdata(lua, index) ? RANK_HANDLE : RANK_OTHER,
                         .integer = (int64_t)(uintptr_t)lua_topointer(lua, index)};
    }
}

static int compare_keys(const void *left, const void *right)
{
    const SortKey *a = left;
    const SortKey *b = right;
    if (a->rank != b->rank) {
        return a->rank < b->rank ? -1 : 1;
    }
    if (a->rank == RANK_STRING) {
        return bytes_compare(a->bytes, (size_t)a->integer, b->bytes, (size_t)b->integer);
    }
    if (a->is_float || b->is_float) {
        /* Only 2^63, which no integer reaches, can seem equal to one. */
        return a->real != b->real ? (a->real > b->real) - (a->real < b->real)
                                  : a->is_float - b->is_float;
    }
    return (a->integer > b->integer) - (a->integer < b->integer);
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

/* Pushes a list of the table's keys in order. */
static void push_sorted_keys(lua_State *lua, int table, lua_Integer count)
{
    lua_createtable(lua, (int)count, 0);
    lua_createtable(lua, (int)count, 0);
    SortKey *keys = lua_newuserdatauv(lua, (size_t)count * sizeof *keys, 0);
    int unsorted = lua_gettop(lua) - 1;
    lua_Integer found = 0;
    for (lua_pushnil(lua); lua_next(lua, table); found++) {
        lua_pop(lua, 1);
        keys[found] = sort_key(lua, -1);
        keys[found].position = found + 1;
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, unsorted, found + 1);
    }
    qsort(keys, (size_t)found, sizeof *keys, compare_keys);
    for (lua_Integer i = 0; i < found; i++) {
        lua_rawgeti(lua, unsorted, keys[i].position);
        lua_rawseti(lua, unsorted - 1, i + 1);
    }
    lua_pop(lua, 2);
}

/* Upvalues: the table, its keys or nil for 1 to the count, the count, and how many are done. */
static int next_pair(lua_State *lua)
{
    lua_Integer count = lua_tointeger(lua, lua_upvalueindex(3));
    for (lua_Integer at = lua_tointeger(lua, lua_upvalueindex(4)) + 1; at <= count; at++) {
        if (lua_isnil(lua, lua_upvalueindex(2))) {
            lua_pushinteger(lua, at);
        } else {
            lua_rawgeti(lua, lua_upvalueindex(2), at);
        }
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) {
            lua_pushinteger(lua, at);
            lua_replace(lua, lua_upvalueindex(4));
            return 2;
        }
        lua_pop(lua, 2);
    }
    lua_pushnil(lua);
    return 1;
}

static int ordered_pairs(lua_State *lua)
{
    if (!lua_isnoneornil(lua, 1) && luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_pop(lua, 1);
        return sandbox_call_original(lua);
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 1);
    bool is_sequence;
    lua_Integer count = count_keys(lua, 1, &is_sequence);
    lua_pushvalue(lua, 1);
    if (is_sequence) {
        lua_pushnil(lua);
    } else {
        push_sorted_keys(lua, 1, count);
    }
    lua_pushinteger(lua, count);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_pair, 4);
    lua_pushvalue(lua, 1);
    return 2;
}

static int first_pair(lua_State *lua)
{
    SortKey least = {0};
    lua_settop(lua, 2);
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1)) {
        SortKey key = sort_key(lua, -2);
        if (lua_isnil(lua, 2) || compare_keys(&key, &least) < 0) {
            least = key;
            lua_copy(lua, -2, 2);
        }
    }
    lua_pushvalue(lua, 2);
    return lua_rawget(lua, 1) == LUA_TNIL ? 1 : 2;
}

/* How many of the sorted keys, on top of the stack, are at most the key at 2. */
static lua_Integer keys_up_to(lua_State *lua)
{
    SortKey given = sort_key(lua, 2);
    lua_Integer low = 0;
    for (lua_Integer high = (lua_Integer)lua_rawlen(lua, -1); low < high;) {
        lua_Integer middle = low + (high - low) / 2;
        lua_rawgeti(lua, -1, middle + 1);
        SortKey key = sort_key(lua, -1);
        lua_pop(lua, 1);
        if (compare_keys(&key, &given) <= 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Remembers the value on top of the stack as the keys of the table at 1, whose traversals are at 3.
 */
static void remember_keys(lua_State *lua)
{
    lua_pushvalue(lua, 1);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, 3);
}

static int next_of_container(lua_State *lua)
{
    lua_pushvalue(lua, 1);
    lua_call(lua, 1, 1);
    lua_pushnil(lua);
    lua_pushvalue(lua, 2);
    lua_call(lua, 2, 2);
    return lua_isnil(lua, -2) ? 1 : 2;
}

/* A traversal sorts the keys at its second step, and keeps them until the table's next one starts.
 */
static int ordered_next(lua_State *lua)
{
    lua_settop(lua, 2);
    if (lua_isuserdata(lua, 1) && luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        return next_of_container(lua);
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &TRAVERSALS);
    if (lua_isnil(lua, 2)) {
        lua_pushnil(lua);
        remember_keys(lua);
        return first_pair(lua);
    }
    lua_pushvalue(lua, 1);
    if (lua_rawget(lua, 3) == LUA_TNIL) {
        bool is_sequence;
        push_sorted_keys(lua, 1, count_keys(lua, 1, &is_sequence));
        remember_keys(lua);
    }
    for (lua_Integer at = keys_up_to(lua) + 1; lua_rawgeti(lua, -1, at) != LUA_TNIL;
         at++, lua_pop(lua, 2)) {
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, 1) != LUA_TNIL) {
            return 2;
        }
    }
    remember_keys(lua);
    return 1;
}

/* The stack during a sort: the list, the comparison, and a table of the items as they were. */
static bool is_less(lua_State *lua, uint32_t a, uint32_t b)
{
    if (lua_isnil(lua, 2)) {
        lua_rawgeti(lua, 3, a);
        lua_rawgeti(lua, 3, b);
        bool less = lua_compare(lua, -2, -1, LUA_OPLT);
        lua_pop(lua, 2);
        return less;
    }
    lua_pushvalue(lua, 2);
    lua_rawgeti(lua, 3, a);
    lua_rawgeti(lua, 3, b);
    lua_call(lua, 2, 1);
    bool less = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return less;
}

static void merge_runs(lua_State *lua, const uint32_t *from, uint32_t *to, size_t middle,
                       size_t end)
{
    size_t left = 0;
    size_t right = middle;
    vm_check_interrupt(lua);
    for (size_t i = 0; i < end; i++) {
        if (left == middle || (right < end && is_less(lua, from[right], from[left]))) {
            to[i] = from[right++];
        } else {
            to[i] = from[left++];
        }
    }
}

/* The old positions, from 1, in their new order. */
static const uint32_t *sort_positions(lua_State *lua, size_t count)
{
    uint32_t *from = lua_newuserdatauv(lua, 2 * count * sizeof(uint32_t), 0);
    uint32_t *to = from + count;
    for (size_t i = 0; i < count; i++) {
        from[i] = (uint32_t)i + 1;
    }
    for (size_t width = 1; width < count; width *= 2) {
        for (size_t start = 0; start < count; start += 2 * width) {
            size_t left = count - start;
            merge_runs(lua, from + start, to + start, width < left ? width : left,
                       2 * width < left ? 2 * width : left);
        }
        uint32_t *merged = to;
        to = from;
        from = merged;
    }
    return from;
}

static int stable_sort(lua_State *lua)
{
    const ContainerProxy *proxy = proxy_at(lua, 1);
    if (proxy) {
        proxy_check_writable(lua, 1);
    }
    luaL_argexpected(lua, proxy ? proxy->type->kind == KIND_LIST : lua_istable(lua, 1), 1, "list");
    luaL_argexpected(lua, lua_isnoneornil(lua, 2) || lua_isfunction(lua, 2), 2, "function");
    lua_Integer count = luaL_len(lua, 1);
    luaL_argcheck(lua, count < INT32_MAX, 1, "array too big");
    count = count > 0 ? count : 0;
    lua_settop(lua, 2);
    lua_createtable(lua, (int)count, 0);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_geti(lua, 1, i);
        lua_rawseti(lua, 3, i);
    }
    const uint32_t *positions = sort_positions(lua, (size_t)count);
    if (proxy) {
        proxy_permute(lua, positions, (size_t)count);
        return 0;
    }
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(lua, 3, positions[i]);
        lua_seti(lua, 1, i + 1);
    }
    return 0;
}

void deterministic_open(lua_State *lua)
{
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushliteral(lua, "k");
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &TRAVERSALS);
    sandbox_wrap(lua, "_G", "pairs", ordered_pairs);
    sandbox_wrap(lua, "_G", "next", ordered_next);
    sandbox_wrap(lua, "table", "sort", stable_sort);
}
