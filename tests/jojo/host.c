/* Runs a Lua file as lua5.4 does. A jojo.so built with sanitizers loads only into a program that
 * has their runtime. */
#include <lauxlib.h>
#include <lualib.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words)
{
    lua_State *lua = count == 2 ? luaL_newstate() : NULL;
    if (!lua) {
        fputs("Usage: jojo_host FILE\n", stderr);
        return 2;
    }
    luaL_openlibs(lua);
    bool failed = luaL_dofile(lua, words[1]);
    if (failed) {
        fprintf(stderr, "%s\n", luaL_tolstring(lua, -1, NULL));
    }
    lua_close(lua);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
