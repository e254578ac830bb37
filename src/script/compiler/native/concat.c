#include "script/compiler/native/concat.h"

#include "script/internals/objects.h"
#include "script/library/text.h"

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

void concat_values(lua_State *lua, int count)
{
    LuaThread *thread = layout_thread(lua);
    Text text;
    if (!join(&text, thread->top - count, count)) {
        lua_concat(lua, count);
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
