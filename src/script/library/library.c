#include "script/library/library.h"

#include "script/vm.h"

bool library_push_made(lua_State *lua, void *object, LuaTag tag)
{
    if (!object) {
        lua_gc(lua, LUA_GCCOLLECT);
        return false;
    }
    layout_copy(layout_thread(lua)->top++, &(LuaValue){.object = object, .tag = (uint8_t)tag});
    lua_concat(lua, 1);
    return true;
}

int library_count_results(lua_State *lua)
{
    LuaThread *thread = layout_thread(lua);
    int count = layout_is_nil(thread->call->function) ? 1 : 2;
    thread->top = thread->call->function + count;
    return count;
}

void library_push_weak_metatable(lua_State *lua, const char *mode)
{
    lua_createtable(lua, 0, 1);
    lua_pushstring(lua, mode);
    lua_setfield(lua, -2, "__mode");
}

LuaTable *library_register_weak_table(lua_State *lua, const void *key, const char *mode, int size)
{
    lua_createtable(lua, size, 0);
    LuaTable *table = (LuaTable *)lua_topointer(lua, -1);
    library_push_weak_metatable(lua, mode);
    lua_setmetatable(lua, -2);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, key);
    return table;
}

static const LuaString *intern(lua_State *lua, const char *text)
{
    vm_push_anchored(lua, text);
    const LuaString *string = lua_topointer(lua, -1);
    lua_pop(lua, 1);
    return string;
}

void library_open(lua_State *lua)
{
    Library *library = &vm_of(lua)->library;
    library->pairs_key = intern(lua, "__pairs");
    library->metatable_key = intern(lua, "__metatable");
    library->tostring_key = intern(lua, "__tostring");
    library->finalizer_key = intern(lua, "__gc");
    library->less_key = intern(lua, "__lt");
    library->count_key = intern(lua, "n");
    library->number_types[0] = intern(lua, "integer");
    library->number_types[1] = intern(lua, "float");
    library_open_next(lua);
    library_open_pairs(lua);
    library_open_sort(lua);
    library_open_stock_calls(lua);
    library_open_strings(lua);
    library_open_tables(lua);
}
