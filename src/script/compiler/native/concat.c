#include "script/compiler/native/concat.h"

#include "script/internals/objects.h"
#include "script/library/text.h"

#include <lauxlib.h>

static bool join(Text *text, const LuaValue *values, int count)
{
    text->length = 0;
    for (int i = 0; i < count; i++) {
        if (!text_add_value(text, &values[i])) {
            return false;
        }
    }
    return true;
}

/* Joins the last two values by their metamethod. False if they have none. */
static bool call_metamethod(lua_State *lua)
{
    if (luaL_getmetafield(lua, -2, "__concat") == LUA_TNIL &&
        luaL_getmetafield(lua, -1, "__concat") == LUA_TNIL) {
        return false;
    }
    lua_pushvalue(lua, -3);
    lua_pushvalue(lua, -3);
    lua_call(lua, 2, 1);
    lua_replace(lua, -3);
    lua_pop(lua, 1);
    return true;
}

/* As lua_concat, which in Debian 12's Lua uses freed memory if a metamethod moves the stack. */
static void join_from_the_right(lua_State *lua, int count)
{
    while (count > 1) {
        int texts = 0;
        while (texts < count && lua_isstring(lua, -1 - texts)) {
            texts++;
        }
        if (texts >= 2) {
            lua_concat(lua, texts);
            count -= texts - 1;
        } else if (call_metamethod(lua)) {
            count--;
        } else {
            lua_concat(lua, 2); /* It raises the error. */
        }
    }
}

void concat_values(lua_State *lua, int count)
{
    LuaThread *thread = layout_thread(lua);
    Text text;
    if (!join(&text, thread->top - count, count)) {
        join_from_the_right(lua, count);
        return;
    }
    thread->top -= count;
    lua_pushlstring(lua, text.bytes, text.length);
}

bool concat_in_place(LuaThread *thread, LuaValue *values, int count)
{
    Text text;
    return join(&text, values, count) &&
           object_make_string(thread, text.bytes, text.length, values);
}
