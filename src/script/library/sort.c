/* `table.sort` as a merge sort, which is stable. Lua's own picks some pivots by the clock. With an
 * inconsistent comparison the result depends on the sequence of comparisons, so that must stay. */
#include "base/bytes.h"
#include "script/api/proxies.h"
#include "script/compiler/native/native.h"
#include "script/internals/objects.h"
#include "script/library/library.h"
#include "script/sandbox.h"
#include "script/vm.h"

#include <string.h>

enum {
    MOST_ON_STACK = 64
};

/* The stack during a sort. */
enum {
    AT_LIST = 1,
    AT_FUNCTION,
    AT_ITEMS, /* A table of the items as they were. */
};

/* All but the first read the items in place. */
typedef enum Comparison {
    COMPARE_THROUGH_API,
    COMPARE_BY_FUNCTION,
    COMPARE_BY_METAMETHOD,
    COMPARE_INTEGERS,
    COMPARE_NUMBERS,
    COMPARE_STRINGS,
} Comparison;

static bool is_less_through_api(lua_State *lua, uint32_t a, uint32_t b)
{
    if (lua_isnil(lua, AT_FUNCTION)) {
        lua_rawgeti(lua, AT_ITEMS, a);
        lua_rawgeti(lua, AT_ITEMS, b);
        bool less = lua_compare(lua, -2, -1, LUA_OPLT);
        lua_pop(lua, 2);
        return less;
    }
    lua_pushvalue(lua, AT_FUNCTION);
    lua_rawgeti(lua, AT_ITEMS, a);
    lua_rawgeti(lua, AT_ITEMS, b);
    lua_call(lua, 2, 1);
    bool less = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return less;
}

static ALWAYS_INLINE bool is_less_by_function(lua_State *lua, const LuaValue *function,
                                              const LuaValue *a, const LuaValue *b)
{
    LuaThread *thread = layout_thread(lua);
    LuaValue *call = thread->top;
    layout_copy(&call[0], function);
    library_copy_item(&call[1], a);
    library_copy_item(&call[2], b);
    thread->top = call + 3;
    native_call(lua, 2, 1);
    return !layout_is_false(--thread->top);
}

static bool is_less_by_metamethod(lua_State *lua, const LuaValue *items, uint32_t a, uint32_t b)
{
    const LuaValue *first = &items[a - 1];
    const LuaTable *metatable = first->tag == TAG_TABLE ? first->table->metatable : NULL;
    const LuaValue *handler =
        metatable ? layout_field(metatable, vm_of(lua)->library.less_key) : NULL;
    if (!handler || handler->tag != TAG_LUA_CLOSURE) {
        return is_less_through_api(lua, a, b);
    }
    return is_less_by_function(lua, handler, first, &items[b - 1]);
}

/* `a` and `b` count from 1. Scripts run in the C locale, where strings go by their bytes. */
static ALWAYS_INLINE bool is_less(lua_State *lua, Comparison comparison, const LuaValue *items,
                                  uint32_t a, uint32_t b)
{
    switch (comparison) {
    case COMPARE_BY_FUNCTION:
        return is_less_by_function(lua, layout_thread(lua)->call->function + AT_FUNCTION,
                                   &items[a - 1], &items[b - 1]);
    case COMPARE_BY_METAMETHOD:
        return is_less_by_metamethod(lua, items, a, b);
    case COMPARE_INTEGERS:
        return items[a - 1].integer < items[b - 1].integer;
    case COMPARE_NUMBERS:
        return layout_real_of(&items[a - 1]) < layout_real_of(&items[b - 1]);
    case COMPARE_STRINGS:
        return bytes_compare(items[a - 1].string->bytes, layout_string_length(&items[a - 1]),
                             items[b - 1].string->bytes, layout_string_length(&items[b - 1])) < 0;
    default:
        return is_less_through_api(lua, a, b);
    }
}

/* Which run goes next is close to random, so nothing branches on it. */
static ALWAYS_INLINE void merge_runs(lua_State *lua, Comparison comparison, const LuaValue *items,
                                     const uint32_t *from, uint32_t *to, size_t middle, size_t end)
{
    size_t left = 0;
    size_t right = middle;
    while (left < middle && right < end) {
        bool takes_right = is_less(lua, comparison, items, from[right], from[left]);
        *to++ = from[takes_right ? right : left];
        right += takes_right;
        left += !takes_right;
    }
    while (left < middle) {
        *to++ = from[left++];
    }
    while (right < end) {
        *to++ = from[right++];
    }
}

/* The old positions, from 1, in their new order. `from` has room for twice the count. */
static ALWAYS_INLINE const uint32_t *sort_positions(lua_State *lua, Comparison comparison,
                                                    const LuaValue *items, uint32_t *from,
                                                    size_t count)
{
    uint32_t *to = from + count;
    for (size_t i = 0; i < count; i++) {
        from[i] = (uint32_t)i + 1;
    }
    for (size_t width = 1; width < count; width *= 2) {
        for (size_t start = 0; start < count; start += 2 * width) {
            size_t left = count - start;
            vm_check_interrupt(lua);
            merge_runs(lua, comparison, items, from + start, to + start,
                       width < left ? width : left, 2 * width < left ? 2 * width : left);
        }
        uint32_t *merged = to;
        to = from;
        from = merged;
    }
    return from;
}

static Comparison choose_comparison(const LuaValue *items, size_t count)
{
    const int64_t exact = (int64_t)1 << 53;
    bool are_integers = true;
    bool are_doubles = true;
    bool are_strings = true;
    for (size_t i = 0; i < count; i++) {
        const LuaValue *item = &items[i];
        bool is_integer = item->tag == TAG_INTEGER;
        are_integers &= is_integer;
        are_doubles &= item->tag == TAG_FLOAT ||
                       (is_integer && item->integer >= -exact && item->integer <= exact);
        are_strings &= layout_is_string(item);
    }
    if (are_integers) {
        return COMPARE_INTEGERS;
    }
    if (are_doubles) {
        return COMPARE_NUMBERS;
    }
    return are_strings ? COMPARE_STRINGS : COMPARE_BY_METAMETHOD;
}

static LuaValue *items_in_place(lua_State *lua)
{
    return layout_thread(lua)->call->function[AT_ITEMS].table->array;
}

/* Each call is its own copy of the sort. */
static const uint32_t *sort_items(lua_State *lua, uint32_t *room, size_t count)
{
    if (!vm_of(lua)->knows_layout) {
        return sort_positions(lua, COMPARE_THROUGH_API, NULL, room, count);
    }
    const LuaValue *items = items_in_place(lua);
    if (!lua_isnil(lua, AT_FUNCTION)) {
        return sort_positions(lua, COMPARE_BY_FUNCTION, items, room, count);
    }
    switch (choose_comparison(items, count)) {
    case COMPARE_INTEGERS:
        return sort_positions(lua, COMPARE_INTEGERS, items, room, count);
    case COMPARE_NUMBERS:
        return sort_positions(lua, COMPARE_NUMBERS, items, room, count);
    case COMPARE_STRINGS:
        return sort_positions(lua, COMPARE_STRINGS, items, room, count);
    default:
        return sort_positions(lua, COMPARE_BY_METAMETHOD, items, room, count);
    }
}

/* The list, if its items can be reached in place. A comparison may change that. */
static LuaTable *list_in_place(lua_State *lua, size_t count)
{
    if (!vm_of(lua)->knows_layout) {
        return NULL;
    }
    LuaTable *list = library_plain_table(layout_thread(lua)->call->function + AT_LIST);
    return list && count <= list->limit ? list : NULL;
}

static void push_items(lua_State *lua, size_t count)
{
    lua_createtable(lua, (int)count, 0);
    const LuaTable *list = list_in_place(lua, count);
    LuaThread *thread = layout_thread(lua);
    for (uint32_t i = 0; i < count; i++) {
        if (list) {
            object_set_item(thread, thread->top[-1].table, i, &list->array[i]);
        } else {
            lua_geti(lua, AT_LIST, i + 1);
            lua_rawseti(lua, AT_ITEMS, i + 1);
        }
    }
}

static void store_items(lua_State *lua, const uint32_t *positions, size_t count)
{
    LuaTable *list = list_in_place(lua, count);
    for (uint32_t i = 0; i < count; i++) {
        if (list) {
            object_set_item(layout_thread(lua), list, i, &items_in_place(lua)[positions[i] - 1]);
        } else {
            lua_rawgeti(lua, AT_ITEMS, positions[i]);
            lua_seti(lua, AT_LIST, i + 1);
        }
    }
}

static int stable_sort(lua_State *lua)
{
    const ContainerProxy *proxy = proxy_at(lua, AT_LIST);
    if (proxy) {
        proxy_check_writable(lua, AT_LIST);
    }
    luaL_argexpected(lua, proxy ? proxy->type->kind == KIND_LIST : lua_istable(lua, AT_LIST),
                     AT_LIST, "list");
    luaL_argexpected(lua, lua_isnoneornil(lua, AT_FUNCTION) || lua_isfunction(lua, AT_FUNCTION),
                     AT_FUNCTION, "function");
    lua_Integer length = luaL_len(lua, AT_LIST);
    luaL_argcheck(lua, length < INT32_MAX, AT_LIST, "array too big");
    size_t count = length > 0 ? (size_t)length : 0;
    lua_settop(lua, AT_FUNCTION);
    push_items(lua, count);
    uint32_t few[2 * MOST_ON_STACK];
    uint32_t *room =
        count <= MOST_ON_STACK ? few : lua_newuserdatauv(lua, 2 * count * sizeof *few, 0);
    const uint32_t *positions = sort_items(lua, room, count);
    if (proxy) {
        proxy_permute(lua, positions, count);
    } else {
        store_items(lua, positions, count);
    }
    return 0;
}

void library_open_sort(lua_State *lua)
{
    sandbox_wrap(lua, "table", "sort", stable_sort);
}
