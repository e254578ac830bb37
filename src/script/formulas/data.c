#include "script/formulas/data.h"

#include "types/scalar.h"

#include <lauxlib.h>

enum {
    MAX_DEPTH = 64,
    MAX_ITEMS = 1000000,
    BYTES_PER_ITEM = 16, /* A table may hold one long string many times. */
};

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
