/* Bytecode that isn't exactly Lua 5.4's is refused, which leaves its function to the VM. */
#include "script/compiler/bytecode.h"
#include "support/support.h"

#include <lauxlib.h>
#include <lua.h>

enum {
    HEADER_BYTES = 31,
    /* After the header: a count of upvalues, the name "=x", two lines, three sizes and a count. */
    FIRST_INSTRUCTION = HEADER_BYTES + 10,
};

static int gather(lua_State *lua, const void *bytes, size_t length, void *buffer)
{
    (void)lua;
    buffer_append(buffer, bytes, length);
    return 0;
}

static Buffer *dump_sample(Fixture *fixture)
{
    static const char source[] = "local a = 2.5\nreturn function() return a, 'text' end";
    lua_State *lua = luaL_newstate();
    assert_int_equal(luaL_loadbuffer(lua, source, sizeof source - 1, "=x"), LUA_OK);
    lua_dump(lua, gather, &fixture->said, false);
    lua_close(lua);
    return &fixture->said;
}

static bool is_read(const Buffer *dump, size_t length)
{
    jmp_buf escape;
    if (setjmp(escape)) {
        fail_msg("out of memory");
    }
    Arena arena = {.memory = dump->memory, .escape = &escape};
    const Prototype *prototype = bytecode_read(&arena, dump->bytes, length);
    bool read = prototype != NULL;
    if (read) {
        assert_int_equal(prototype->code.items[0].opcode, BC_VARARGPREP);
        assert_int_equal(prototype->code.items[2].opcode, BC_CLOSURE);
        assert_int_equal(prototype->code.items[2].line, 2);
        assert_true(prototype->constants.items[0].real == 2.5);
    }
    arena_free(&arena);
    return read;
}

static void any_other_header_is_refused(void **state)
{
    Buffer *dump = dump_sample(*state);
    for (size_t i = 0; i < HEADER_BYTES; i++) {
        dump->bytes[i] ^= 1;
        assert_false(is_read(dump, dump->length));
        dump->bytes[i] ^= 1;
    }
    assert_true(is_read(dump, dump->length));
}

static void a_shorter_or_longer_dump_is_refused(void **state)
{
    Buffer *dump = dump_sample(*state);
    size_t whole = dump->length;
    buffer_add(dump, "x");
    for (size_t length = 0; length <= dump->length; length++) {
        assert_int_equal(is_read(dump, length), length == whole);
    }
}

static void an_unknown_opcode_is_refused(void **state)
{
    Buffer *dump = dump_sample(*state);
    char *opcode = dump->bytes + FIRST_INSTRUCTION + (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) * 3;
    assert_int_equal(*opcode, BC_VARARGPREP);
    *opcode = BC_COUNT;
    assert_false(is_read(dump, dump->length));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(any_other_header_is_refused),
        FIXTURE_TEST(a_shorter_or_longer_dump_is_refused),
        FIXTURE_TEST(an_unknown_opcode_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
