#include "script/formulas/built_ins.h"

#include "script/formulas/patterns.h"
#include "script/sandbox.h"

#include <lauxlib.h>
#include <lualib.h>
#include <math.h>
#include <string.h>

static Draws *draws_of(lua_State *lua)
{
    return **(Draws *const **)lua_getextraspace(lua);
}

static void check_count(lua_State *lua, int count, const char *usage)
{
    if (lua_gettop(lua) != count) {
        luaL_error(lua, "call it as %s", usage);
    }
}

static int random_float(lua_State *lua)
{
    check_count(lua, 2, "random_float(a, b)");
    double least = luaL_checknumber(lua, 1);
    double most = luaL_checknumber(lua, 2);
    lua_pushnumber(lua, built_ins_draw_float(draws_of(lua), least, most));
    return 1;
}

static int random_int(lua_State *lua)
{
    check_count(lua, 2, "random_int(a, b)");
    lua_Integer least = luaL_checkinteger(lua, 1);
    lua_Integer most = luaL_checkinteger(lua, 2);
    luaL_argcheck(lua, least <= most, 2, "it is less than the first");
    lua_pushinteger(lua, built_ins_draw_integer(draws_of(lua), least, most));
    return 1;
}

/* The Box-Muller transform. */
static int normal(lua_State *lua)
{
    check_count(lua, 2, "normal(mean, deviation)");
    double mean = luaL_checknumber(lua, 1);
    double deviation = luaL_checknumber(lua, 2);
    luaL_argcheck(lua, deviation >= 0, 2, "a deviation can't be negative");
    Draws *draws = draws_of(lua);
    Draws pair = {.key = hash_word(draws->key, draws->made++)};
    double radius = sqrt(-2 * log(draws_next(&pair)));
    double turn = 6.283185307179586 * draws_next(&pair);
    lua_pushnumber(lua, draws->middling ? mean : mean + deviation * radius * cos(turn));
    return 1;
}

static int pick(lua_State *lua)
{
    int count = lua_gettop(lua);
    if (count == 0) {
        return luaL_error(lua, "call it as pick(a, b, ...)");
    }
    lua_pushvalue(lua, (int)built_ins_draw_integer(draws_of(lua), 1, count));
    return 1;
}

/* Halves go away from zero. */
static int round_to_integer(lua_State *lua)
{
    check_count(lua, 1, "round(x)");
    if (lua_isinteger(lua, 1)) {
        return 1;
    }
    double rounded = round(luaL_checknumber(lua, 1));
    lua_Integer integer;
    if (lua_numbertointeger(rounded, &integer)) {
        lua_pushinteger(lua, integer);
    } else {
        lua_pushnumber(lua, rounded);
    }
    return 1;
}

/* It gives one of its arguments, so whole numbers stay whole. */
static int clamp(lua_State *lua)
{
    check_count(lua, 3, "clamp(x, low, high)");
    for (int i = 1; i <= 3; i++) {
        luaL_checktype(lua, i, LUA_TNUMBER);
    }
    luaL_argcheck(lua, lua_compare(lua, 2, 3, LUA_OPLE), 3, "it is less than the second");
    if (lua_compare(lua, 1, 2, LUA_OPLT)) {
        lua_settop(lua, 2);
    } else if (!lua_compare(lua, 3, 1, LUA_OPLT)) {
        lua_settop(lua, 1);
    }
    return 1;
}

static int lerp(lua_State *lua)
{
    check_count(lua, 3, "lerp(a, b, t)");
    double from = luaL_checknumber(lua, 1);
    double to = luaL_checknumber(lua, 2);
    double share = luaL_checknumber(lua, 3);
    lua_pushnumber(lua, share == 1 ? to : from + (to - from) * share);
    return 1;
}

static const luaL_Reg DRAWS[] = {{"random_float", random_float},
                                 {"random_int", random_int},
                                 {"normal", normal},
                                 {"pick", pick},
                                 {NULL, NULL}};

bool built_ins_is_draw(const char *name)
{
    const luaL_Reg *draw = DRAWS;
    while (draw->name && strcmp(draw->name, name) != 0) {
        draw++;
    }
    return draw->name != NULL;
}

static int refuse_write(lua_State *lua)
{
    return luaL_error(lua, "a formula can't change what is built in");
}

static int explain_absent(lua_State *lua)
{
    const char *name = luaL_checkstring(lua, 2);
    if (strcmp(name, "random") == 0) {
        return luaL_error(lua, "a formula draws with random_float(a, b) or random_int(a, b)");
    }
    Suggestion suggestion = suggestion_for(name);
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1)) {
        suggestion_offer(&suggestion, lua_tostring(lua, -2));
    }
    return luaL_error(lua, "%s has no '%s'%s", lua_tostring(lua, lua_upvalueindex(1)), name,
                      suggestion_hint(&suggestion));
}

/* Puts a read-only view of the library that is on top into the table beneath it, and pops it. */
static void add_library(lua_State *lua, const char *name)
{
    lua_createtable(lua, 0, 1);
    lua_pushstring(lua, name);
    lua_pushcclosure(lua, explain_absent, 1);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
    lua_newtable(lua);
    lua_createtable(lua, 0, 2);
    lua_rotate(lua, -3, -1);
    lua_setfield(lua, -2, "__index");
    lua_pushcfunction(lua, refuse_write);
    lua_setfield(lua, -2, "__newindex");
    lua_setmetatable(lua, -2);
    lua_setfield(lua, -2, name);
}

static void open_math(lua_State *lua)
{
    /* What scripts have, less the generator. */
    static const char *const names[] = {
        "abs",  "acos", "asin", "atan", "ceil",       "cos",  "deg",        "exp",  "floor",
        "fmod", "huge", "log",  "max",  "maxinteger", "min",  "mininteger", "modf", "pi",
        "rad",  "sin",  "sqrt", "tan",  "tointeger",  "type", "ult"};
    int bare = lua_gettop(lua);
    lua_createtable(lua, 0, COUNT_OF(names));
    luaL_requiref(lua, LUA_MATHLIBNAME, luaopen_math, false);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        lua_getfield(lua, -1, names[i]);
        lua_pushvalue(lua, -1);
        lua_setfield(lua, bare, names[i]);
        lua_setfield(lua, bare + 1, names[i]);
    }
    lua_pop(lua, 1);
    add_library(lua, LUA_MATHLIBNAME);
}

static void open_string(lua_State *lua)
{
    luaL_requiref(lua, LUA_STRLIBNAME, luaopen_string, false);
    lua_pushnil(lua);
    lua_setfield(lua, -2, "dump");
    lua_getfield(lua, -1, "rep");
    lua_pushcclosure(lua, sandbox_bounded_rep, 1);
    lua_setfield(lua, -2, "rep");
    patterns_bound(lua);
    add_library(lua, LUA_STRLIBNAME);
}

void built_ins_open(lua_State *lua, Draws *const *draws)
{
    static const luaL_Reg others[] = {
        {"round", round_to_integer}, {"clamp", clamp}, {"lerp", lerp}, {NULL, NULL}};
    *(Draws *const **)lua_getextraspace(lua) = draws;
    lua_newtable(lua);
    luaL_setfuncs(lua, DRAWS, 0);
    luaL_setfuncs(lua, others, 0);
    open_math(lua);
    open_string(lua);
}
