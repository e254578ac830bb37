#include "script/formulas/data.h"

#include "base/suggest.h"
#include "types/scalar.h"

#include <inttypes.h>
#include <lauxlib.h>

enum {
    MAX_DEPTH = 64,
    MAX_ITEMS = 1000000,
    BYTES_PER_ITEM = 16, /* A table may hold one long string many times. */
};

/* In the registry. Its items 1 and 2 are the table and the key of the last miss. */
static const char METATABLE = 0;

static int note_miss(lua_State *lua)
{
    *(bool *)lua_touserdata(lua, lua_upvalueindex(1)) = true;
    lua_getmetatable(lua, 1);
    lua_insert(lua, 1);
    lua_rawseti(lua, 1, 2);
    lua_rawseti(lua, 1, 1);
    return 0;
}

void data_open(lua_State *lua, bool *has_missed)
{
    lua_createtable(lua, 2, 1);
    lua_pushlightuserdata(lua, has_missed);
    lua_pushcclosure(lua, note_miss, 1);
    lua_setfield(lua, -2, "__index");
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &METATABLE);
}

static void explain_missing_name(lua_State *lua, int table, const char *name, Buffer *out)
{
    Suggestion suggestion = suggestion_for(name);
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        if (lua_type(lua, -2) == LUA_TSTRING) {
            suggestion_offer(&suggestion, lua_tostring(lua, -2));
        }
    }
    buffer_format(out, "there is no key '%s'%s", name, suggestion_hint(&suggestion));
}

void data_explain_miss(lua_State *lua, Buffer *out)
{
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &METATABLE);
    lua_rawgeti(lua, -1, 1);
    int table = lua_gettop(lua);
    int type = lua_rawgeti(lua, -2, 2);
    uint64_t length = lua_rawlen(lua, table);
    lua_pushnil(lua);
    bool is_map = length == 0 && lua_next(lua, table);
    lua_settop(lua, table + 1);
    if (type == LUA_TSTRING) {
        explain_missing_name(lua, table, lua_tostring(lua, -1), out);
    } else if (type != LUA_TNUMBER) {
        buffer_format(out, "a key can't be %s%s", type == LUA_TNIL ? "" : "a ",
                      lua_typename(lua, type));
    } else if (is_map) {
        buffer_format(out, "a map's keys are text, so write '%.14g' in quotes, or make it a list",
                      lua_tonumber(lua, -1));
    } else {
        buffer_format(out, "there is no item %.14g: the list has %" PRIu64 ", numbered from 1",
                      lua_tonumber(lua, -1), length);
    }
    lua_settop(lua, table - 2);
}

void data_push(lua_State *lua, Datum datum)
{
    if (datum.kind == DATUM_INTEGER) {
        lua_pushinteger(lua, datum.integer);
    } else if (datum.kind == DATUM_REAL) {
        lua_pushnumber(lua, datum.real);
    } else if (datum.kind == DATUM_BOOL) {
        lua_pushboolean(lua, datum.integer != 0);
    } else if (datum.kind == DATUM_NIL) {
        lua_pushnil(lua);
    } else if (datum_is_text(datum)) {
        lua_pushlstring(lua, datum.text, datum.count);
    } else {
        bool is_list = datum.kind == DATUM_LIST;
        luaL_checkstack(lua, 4, NULL);
        lua_createtable(lua, is_list ? (int)datum.count : 0, is_list ? 0 : (int)datum.count);
        for (uint32_t i = 0; i < datum.count; i++) {
            data_push(lua, is_list ? datum_of_integer(i + 1) : *datum_key(datum, i));
            data_push(lua, is_list ? datum.items[i] : *datum_value(datum, i));
            lua_rawset(lua, -3);
        }
        lua_rawgetp(lua, LUA_REGISTRYINDEX, &METATABLE);
        lua_setmetatable(lua, -2);
    }
}

typedef struct DataReader {
    lua_State *lua;
    Arena *arena;
    int64_t room;
} DataReader;

static const char *read_datum(DataReader *reader, int index, uint32_t depth, Datum *out);

static const char *read_table(DataReader *reader, int index, uint32_t depth, Datum *out)
{
    lua_State *lua = reader->lua;
    arena_require(reader->arena, lua_checkstack(lua, 4));
    uint32_t count = 0;
    uint32_t named = 0;
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1), count++) {
        named += lua_type(lua, -2) == LUA_TSTRING;
    }
    if (named > 0 && named < count) {
        return "it gives a table that is neither a list nor a map with string keys";
    }
    Datum *items = ARENA_NEW(reader->arena, Datum, (size_t)count + named);
    const char *problem = NULL;
    Datum *pair = items;
    for (lua_pushnil(lua); !problem && lua_next(lua, index); lua_pop(lua, 1)) {
        int top = lua_gettop(lua);
        if (named > 0) {
            read_datum(reader, top - 1, depth, pair++);
            problem = read_datum(reader, top, depth, pair++);
        } else if (lua_isinteger(lua, -2) && (lua_Unsigned)lua_tointeger(lua, -2) - 1 < count) {
            problem = read_datum(reader, top, depth, &items[lua_tointeger(lua, -2) - 1]);
        } else {
            problem = "it gives a list with a gap in it";
        }
    }
    if (!problem) {
        *out =
            named > 0 ? datum_sorted_map(items, count) : (Datum){DATUM_LIST, count, .items = items};
    }
    return problem;
}

static const char *read_datum(DataReader *reader, int index, uint32_t depth, Datum *out)
{
    lua_State *lua = reader->lua;
    int type = lua_type(lua, index);
    size_t length = type == LUA_TSTRING ? lua_rawlen(lua, index) : 0;
    reader->room -= 1 + (int64_t)(length / BYTES_PER_ITEM);
    *out = (Datum){0};
    if (reader->room < 0 || depth > MAX_DEPTH) {
        return "its result is past the limit of a million items, or of 64 levels";
    }
    if (lua_isinteger(lua, index)) {
        *out = datum_of_integer(lua_tointeger(lua, index));
    } else if (type == LUA_TNUMBER) {
        *out = (Datum){DATUM_REAL, .real = scalar_canonical_real(lua_tonumber(lua, index))};
    } else if (type == LUA_TBOOLEAN) {
        *out = (Datum){DATUM_BOOL, .integer = lua_toboolean(lua, index)};
    } else if (type == LUA_TSTRING) {
        *out = datum_of_text(arena_string(reader->arena, lua_tostring(lua, index), length), length);
    } else if (type == LUA_TTABLE) {
        return read_table(reader, index, depth + 1, out);
    } else if (type != LUA_TNIL) {
        return "it gives a function; to call one, put its arguments in ( )";
    }
    return NULL;
}

const char *data_read(lua_State *lua, int index, Arena *arena, Datum *out)
{
    ASSERT(index > 0);
    return read_datum(&(DataReader){lua, arena, MAX_ITEMS}, index, 0, out);
}
