/* Without the shortcuts all still works, only slower, so nothing else would tell of their loss. */
#include "script/internals/layout.h"
#include "support/support.h"

#include <lauxlib.h>

static int check_layout(lua_State *lua)
{
    lua_pushinteger(lua, 7);
    assert_true(layout_is_known(lua));
    assert_int_equal(lua_gettop(lua), 1);
    assert_int_equal(layout_thread(lua)->top[-1].integer, 7);
    return 0;
}

static void this_lua_has_the_known_layout(void **state)
{
    (void)state;
    lua_State *lua = luaL_newstate();
    lua_pushcfunction(lua, check_layout);
    assert_int_equal(lua_pcall(lua, 0, 0, 0), LUA_OK);
    lua_close(lua);
}

static void what_is_written_in_place_is_what_lua_reads(void **state)
{
    (void)state;
    lua_State *lua = luaL_newstate();
    lua_pushliteral(lua, "key");
    LuaValue *cell = layout_thread(lua)->top - 1;
    cell->real = -2.5;
    cell->tag = TAG_FLOAT;
    assert_true(lua_tonumber(lua, 1) == -2.5 && !lua_isinteger(lua, 1));
    cell->tag = TAG_FALSE;
    assert_true(lua_isboolean(lua, 1) && !lua_toboolean(lua, 1));
    lua_close(lua);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(this_lua_has_the_known_layout),
        cmocka_unit_test(what_is_written_in_place_is_what_lua_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
