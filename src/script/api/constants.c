/* A read-only table is an empty one whose __index is the real one. Compiled code follows that as it
 * does a class, where a userdata would cost a call for each read. */
#include "script/api/constants.h"

#include "instance/link_scope.h"
#include "scene/formulas/constants.h"
#include "script/api/handles.h"
#include "script/chunks.h"
#include "script/compiler/native/native.h"
#include "script/errors.h"
#include "script/formulas/data.h"
#include "script/sandbox.h"

static const char CONTENTS = 0; /* In such a table's metatable. */
static const char GLOBAL = 0;   /* In the registry, as are the next two. */
static const char PAIRS = 0;
static const char MAKE_LENGTH = 0;
static const char WHY_NOT[] =
    "constants are read-only; edit the YAML, or keep what changes in a resource";

static bool push_contents(lua_State *lua, int index)
{
    if (!lua_istable(lua, index) || !lua_checkstack(lua, 2) || !lua_getmetatable(lua, index)) {
        return false;
    }
    bool found = lua_rawgetp(lua, -1, &CONTENTS) == LUA_TTABLE;
    lua_remove(lua, -2);
    lua_pop(lua, !found);
    return found;
}

void constants_api_unwrap(lua_State *lua, int index)
{
    index = lua_absindex(lua, index);
    if (push_contents(lua, index)) {
        lua_replace(lua, index);
    }
}

const LuaValue *constants_api_contents(const LuaTable *table)
{
    return table->metatable ? (const LuaValue *)layout_find_node(table->metatable, TAG_HANDLE,
                                                                 (uintptr_t)&CONTENTS)
                            : NULL;
}

static int refuse_write(lua_State *lua)
{
    error_raise(lua, "%s", (const char *)lua_touserdata(lua, lua_upvalueindex(1)));
}

/* Pushes a function that gives the length of the table on top. */
static void push_length(lua_State *lua)
{
    lua_Integer length = (lua_Integer)lua_rawlen(lua, -1);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &MAKE_LENGTH);
    lua_pushinteger(lua, length);
    lua_call(lua, 1, 1);
}

static int step(lua_State *lua)
{
    lua_settop(lua, 2);
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_pushvalue(lua, lua_upvalueindex(2));
    lua_pushvalue(lua, 2);
    lua_call(lua, 2, 2);
    return 2;
}

/* In the scripts' own order, and without handing out the real table. */
static int pairs(lua_State *lua)
{
    constants_api_unwrap(lua, 1);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &PAIRS);
    lua_pushvalue(lua, 1);
    lua_call(lua, 1, 2);
    lua_pushcclosure(lua, step, 2);
    return 1;
}

/* Makes the empty table at `view` show the one on top, and pops that. */
static void show(lua_State *lua, int view, const char *why_not)
{
    push_length(lua);
    lua_createtable(lua, 0, 8);
    lua_insert(lua, -2);
    lua_setfield(lua, -2, "__len");
    lua_pushvalue(lua, -2);
    lua_setfield(lua, -2, "__index");
    lua_insert(lua, -2);
    lua_rawsetp(lua, -2, &CONTENTS);
    lua_pushcfunction(lua, pairs);
    lua_setfield(lua, -2, "__pairs");
    lua_pushlightuserdata(lua, (void *)why_not);
    lua_pushcclosure(lua, refuse_write, 1);
    lua_setfield(lua, -2, "__newindex");
    lua_pushliteral(lua, "read-only");
    lua_setfield(lua, -2, "__metatable");
    lua_setmetatable(lua, view);
}

void constants_api_push(lua_State *lua, Datum datum, uint32_t slot, const char *why_not)
{
    if (datum.kind == DATUM_LINK) {
        handle_push_entity(lua, link_scope_follow(vm_world(lua), slot, datum.text));
        return;
    }
    if (datum.kind < DATUM_LIST) {
        data_push(lua, datum);
        return;
    }
    bool is_list = datum.kind == DATUM_LIST;
    error_check_stack(lua, 8);
    lua_newtable(lua);
    int view = lua_gettop(lua);
    lua_createtable(lua, is_list ? (int)datum.count : 0, is_list ? 0 : (int)datum.count);
    for (uint32_t i = 0; i < datum.count; i++) {
        data_push(lua, is_list ? datum_of_integer(i + 1) : *datum_key(datum, i));
        constants_api_push(lua, is_list ? datum.items[i] : *datum_value(datum, i), slot, why_not);
        lua_rawset(lua, -3);
    }
    show(lua, view, why_not);
}

static int report_unknown(lua_State *lua)
{
    const Definition *definition = vm_of(lua)->definition;
    const char *name = luaL_tolstring(lua, 2, NULL);
    Suggestion suggestion = suggestion_for(name);
    for (uint32_t i = 0; i < definition->constants.count; i++) {
        suggestion_offer(&suggestion, definition->constants.items[i]->name);
    }
    /* Its own mistake, or one that hides it, has been told of. */
    vm_of(lua)->met_unknown_name =
        definition->incomplete || names_find(&definition->constant_names, name, strlen(name));
    error_raise(lua, "there is no constant '%s'%s", name, suggestion_hint(&suggestion));
}

void constants_api_open(lua_State *lua)
{
    /* Compiled code inlines a metamethod that is written in Lua, and leaves one in C to the VM. */
    static const char source[] = "local length = ... return function() return length end";
    if (luaL_loadbuffer(lua, source, strlen(source), "=" LIBRARY_CHUNK) != LUA_OK) {
        lua_error(lua);
    }
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &MAKE_LENGTH);
    lua_getglobal(lua, "pairs");
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &PAIRS);
    lua_newtable(lua);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &GLOBAL);
    sandbox_set_global(lua, "constants");
}

void constants_api_compile(lua_State *lua)
{
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &MAKE_LENGTH);
    native_add_chunk(lua, false);
    lua_pop(lua, 1);
}

void constants_api_bind(lua_State *lua)
{
    const Definition *definition = vm_of(lua)->definition;
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &GLOBAL);
    int view = lua_gettop(lua);
    lua_createtable(lua, 0, (int)definition->constants.count);
    for (uint32_t i = 0; i < definition->constants.count; i++) {
        const Constant *constant = definition->constants.items[i];
        if (constant->state == CONSTANT_READY) {
            constants_api_push(lua, constant->value, RESOURCE_SLOT, WHY_NOT);
            lua_setfield(lua, -2, constant->name);
        }
    }
    lua_createtable(lua, 0, 1);
    lua_pushcfunction(lua, report_unknown);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
    show(lua, view, WHY_NOT);
    lua_pop(lua, 1);
}
