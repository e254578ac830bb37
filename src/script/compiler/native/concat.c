#include "script/compiler/native/concat.h"

#include "script/internals/layout.h"

#include <string.h>

enum {
    LONGEST_JOINED_HERE = 256,
    LONGEST_INTEGER = 20,
};

/* Writes backwards from `end`, and returns where the text starts. */
static char *write_integer(char *end, int64_t integer)
{
    uint64_t magnitude = integer < 0 ? 0 - (uint64_t)integer : (uint64_t)integer;
    do {
        *--end = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude > 0);
    if (integer < 0) {
        *--end = '-';
    }
    return end;
}

void concat_values(lua_State *lua, int count)
{
    LuaThread *thread = layout_thread(lua);
    char text[LONGEST_JOINED_HERE];
    char *start = text + sizeof text;
    for (const LuaValue *value = thread->top - 1; value >= thread->top - count; value--) {
        size_t room = (size_t)(start - text);
        if (value->tag == TAG_INTEGER && room >= LONGEST_INTEGER) {
            start = write_integer(start, value->integer);
        } else if ((value->tag & TAG_TYPE_MASK) == LUA_TSTRING &&
                   room >= layout_string_length(value)) {
            start -= layout_string_length(value);
            memcpy(start, value->string->bytes, layout_string_length(value));
        } else {
            lua_concat(lua, count);
            return;
        }
    }
    thread->top -= count;
    lua_pushlstring(lua, start, (size_t)(text + sizeof text - start));
}
