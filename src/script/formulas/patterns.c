#include "script/formulas/patterns.h"

#include "base/compiler.h"
#include "script/sandbox.h"

#include <lauxlib.h>
#include <stdbool.h>

static const double MOST_TRIES = 1e9;

/* Where the set that begins at `at` has its ']'. One that comes first is a member. */
static size_t end_of_set(const char *pattern, size_t length, size_t at)
{
    at += pattern[at + 1] == '^' ? 2 : 1;
    do {
        at += at < length && pattern[at] == '%' ? 2 : 1;
    } while (at < length && pattern[at] != ']');
    return at;
}

/* In how many ways the text could be shared out among the repetitions, and what the match skips. */
static double count_tries(size_t text_length, const char *pattern, size_t length)
{
    double tries = pattern[0] == '^' ? 1 : (double)text_length + 1;
    double repetitions = pattern[0] == '^' ? 0 : 1;
    for (size_t at = 0; at < length && tries <= MOST_TRIES; at++) {
        char c = pattern[at];
        if (c == '*' || c == '+' || c == '-' || (c == '%' && pattern[at + 1] == 'b')) {
            repetitions++;
            tries *= ((double)text_length + repetitions) / repetitions;
        } else if (c == '?') {
            tries *= 2;
        }
        if (c == '%') {
            at += pattern[at + 1] == 'b' ? 3 : 1;
        } else if (c == '[') {
            at = end_of_set(pattern, length, at);
        }
    }
    return tries;
}

static int bounded_match(lua_State *lua)
{
    size_t text_length;
    size_t length;
    luaL_checklstring(lua, 1, &text_length);
    const char *pattern = luaL_checklstring(lua, 2, &length);
    if (count_tries(text_length, pattern, length) > MOST_TRIES) {
        return luaL_error(lua, "on this text, the pattern might need more than the limit of a "
                               "billion tries; give it fewer of *, +, - and ?");
    }
    return sandbox_call_original(lua);
}

static int bounded_find(lua_State *lua)
{
    bool is_plain = lua_toboolean(lua, 4);
    return is_plain ? sandbox_call_original(lua) : bounded_match(lua);
}

void patterns_bound(lua_State *lua)
{
    static const luaL_Reg wrappers[] = {{"find", bounded_find},
                                        {"match", bounded_match},
                                        {"gmatch", bounded_match},
                                        {"gsub", bounded_match}};
    for (size_t i = 0; i < COUNT_OF(wrappers); i++) {
        lua_getfield(lua, -1, wrappers[i].name);
        lua_pushcclosure(lua, wrappers[i].func, 1);
        lua_setfield(lua, -2, wrappers[i].name);
    }
}
