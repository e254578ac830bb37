/* Holds the library's quick paths to stock Lua: both run library_calls.lua, which notes the results
 * and the errors of seeded calls. */
#include "support/support.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>
#include <string.h>

static void assert_same_lines(const char *found, const char *expected)
{
    size_t line = 0;
    size_t at = 0;
    for (; found[at] == expected[at] && found[at]; at++) {
        line = found[at] == '\n' ? at + 1 : line;
    }
    if (found[at] != expected[at]) {
        fail_msg("Lua:     %.*s\nTessera: %.*s", (int)strcspn(expected + line, "\n"),
                 expected + line, (int)strcspn(found + line, "\n"), found + line);
    }
}

static void compare_with_stock_lua(Fixture *fixture)
{
    Buffer path = {.memory = &fixture->memory};
    Buffer source = {.memory = &fixture->memory};
    buffer_format(&path, "%s/tests/property/library_calls.lua", getenv("TESSERA_SOURCE"));
    read_file(buffer_string(&path), &source);
    write_file("calls.lua", buffer_string(&source));
    buffer_free(&path);
    buffer_free(&source);

    lua_State *stock = luaL_newstate();
    luaL_openlibs(stock);
    if (luaL_dostring(stock, "return loadfile('calls.lua')()() .. '\\n'")) {
        fail_msg("%s", lua_tostring(stock, -1));
    }
    assert_true(lua_rawlen(stock, -1) > 100000);

    write_file("main.lua", "local run = require 'calls'\n"
                           "return {update = function() print(run()) end}\n");
    write_file("scene.yaml", "systems: [main.lua]\n");
    fixture_load(fixture, "scene.yaml");
    /* The first tick may not compile all that it runs. */
    for (int tick = 0; tick < 2; tick++) {
        buffer_clear(&fixture->said);
        assert_ok(fixture, tess_step(fixture->world));
        assert_same_lines(buffer_string(&fixture->said), lua_tostring(stock, -1));
    }
    lua_close(stock);
}

static void compiled_calls_give_what_stock_lua_gives(void **state)
{
    compare_with_stock_lua(*state);
}

static void uncompiled_calls_give_what_stock_lua_gives(void **state)
{
    Fixture *fixture = *state;
    fixture->options.no_kernels = true;
    compare_with_stock_lua(fixture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(compiled_calls_give_what_stock_lua_gives),
        FIXTURE_TEST(uncompiled_calls_give_what_stock_lua_gives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
