/* table.insert and table.remove, which take proxies too, and shift a plain list in one move. */
#include "script/api/direct_proxies.h"
#include "script/internals/objects.h"
#include "script/library/library.h"
#include "script/sandbox.h"
#include "script/vm.h"

#include <string.h>

static bool direct_insert(Vm *vm, LuaValue *call, int count)
{
    LuaTable *table = count == 2 || count == 3 ? library_plain_table(&call[1]) : NULL;
    if (!table) {
        return direct_proxy_insert(vm, call, count);
    }
    if ((count == 3 && call[2].tag != TAG_INTEGER) || object_needs_barrier(table, &call[count])) {
        return false;
    }
    uint64_t length = (uint64_t)object_table_length(layout_thread(vm->lua), table);
    uint64_t at = count == 3 ? call[2].bits - 1 : length;
    if (at > length || length >= layout_array_size(table)) {
        return false;
    }
    /* This leaves the hint for `#` where Lua would. */
    object_find_integer(table, (int64_t)length + 1);
    memmove(&table->array[at + 1], &table->array[at], (length - at) * sizeof(LuaValue));
    layout_copy(&table->array[at], &call[count]);
    return true;
}

static bool direct_remove(Vm *vm, LuaValue *call, int count)
{
    LuaTable *table = count > 0 ? library_plain_table(&call[1]) : NULL;
    if (!table) {
        return direct_proxy_remove(vm, call, count);
    }
    if (count > 1 && call[2].tag != TAG_INTEGER) {
        return false;
    }
    uint64_t length = (uint64_t)object_table_length(layout_thread(vm->lua), table);
    uint64_t at = (count > 1 ? call[2].bits : length) - 1;
    if (at >= length || length > table->limit) {
        return false;
    }
    library_copy_item(call, &table->array[at]);
    memmove(&table->array[at], &table->array[at + 1], (length - at - 1) * sizeof(LuaValue));
    table->array[length - 1].tag = TAG_EMPTY;
    return true;
}

static int insert_into_any(lua_State *lua)
{
    if (direct_call_try(lua, direct_insert, 0)) {
        return 0;
    }
    return proxy_at(lua, 1) ? proxy_insert(lua) : sandbox_call_original(lua);
}

static int remove_from_any(lua_State *lua)
{
    if (direct_call_try(lua, direct_remove, 1)) {
        return 1;
    }
    return proxy_at(lua, 1) ? proxy_remove(lua) : sandbox_call_original(lua);
}

const DirectCall TABLE_DIRECT_CALLS[] = {
    {insert_into_any, direct_insert, 0, 0},
    {remove_from_any, direct_remove, 1, 0},
    {0},
};

void library_open_tables(lua_State *lua)
{
    sandbox_wrap(lua, "table", "insert", insert_into_any);
    sandbox_wrap(lua, "table", "remove", remove_from_any);
}
