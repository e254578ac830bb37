#include "script/compiler/native/concat.h"

#include "script/library/text.h"

void concat_values(lua_State *lua, int count)
{
    LuaThread *thread = layout_thread(lua);
    Text text;
    text.length = 0;
    for (const LuaValue *value = thread->top - count; value < thread->top; value++) {
        if (!text_add_value(&text, value)) {
            lua_concat(lua, count);
            return;
        }
    }
    thread->top -= count;
    lua_pushlstring(lua, text.bytes, text.length);
}
