/* `require "jojo"`: runs the embedded jojo.lua, which builds the module on the matcher. */
#include "jojo/matcher.h"

#include <lauxlib.h>
#include <string.h>

extern const char JOJO_LUA[];

__attribute__((visibility("default"))) int luaopen_jojo(lua_State *lua);

int luaopen_jojo(lua_State *lua)
{
    if (luaL_loadbufferx(lua, JOJO_LUA, strlen(JOJO_LUA), "=jojo", "t") != LUA_OK) {
        return lua_error(lua);
    }
    matcher_push_functions(lua);
    lua_call(lua, 1, 1);
    return 1;
}
