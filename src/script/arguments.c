/* Checks of arguments, and the words for what was given instead. */
#include "script/arguments.h"

#include "base/suggest.h"
#include "script/api/constants.h"
#include "script/api/handles.h"
#include "script/api/proxies.h"
#include "script/errors.h"
#include "script/vm.h"

#include <string.h>

void argument_describe(lua_State *lua, int index, Buffer *out)
{
    const ContainerProxy *proxy = proxy_at(lua, index);
    size_t length;
    if (lua_type(lua, index) == LUA_TSTRING) {
        const char *text = lua_tolstring(lua, index, &length);
        buffer_format(out, "the string \"%.40s%s\"", text, length > 40 ? "..." : "");
    } else if (lua_isinteger(lua, index)) {
        buffer_format(out, "%lld", lua_tointeger(lua, index));
    } else if (lua_type(lua, index) == LUA_TNUMBER) {
        value_describe(out, &(Type){.kind = KIND_FLOAT}, (Value){.real = lua_tonumber(lua, index)});
    } else if (lua_isboolean(lua, index)) {
        buffer_add(out, lua_toboolean(lua, index) ? "true" : "false");
    } else if (lua_islightuserdata(lua, index)) {
        buffer_add(out, handle_entity_at(lua, index) ? "an entity" : "a component");
    } else if (lua_isnoneornil(lua, index)) {
        buffer_add(out, "nil");
    } else if (proxy && !proxy->type) {
        buffer_add(out, "something that was read before a reload");
    } else {
        buffer_format(out, "a %s",
                      proxy ? KIND_NAMES[proxy->type->kind] : luaL_typename(lua, index));
    }
}

void argument_error(lua_State *lua, int index, const char *what, const char *expected)
{
    Buffer *message = error_message(vm_of(lua));
    buffer_format(message, "%s takes %s, not ", what, expected);
    argument_describe(lua, index, message);
    error_raise_message(lua);
}

void argument_check_single(lua_State *lua, const char *what, const char *expected)
{
    if (!lua_isnoneornil(lua, 3)) {
        error_raise(lua, "%s takes one %s, not %d arguments", what, expected, lua_gettop(lua) - 1);
    }
}

void argument_check_no_surplus(lua_State *lua, int last, const char *usage)
{
    for (int index = lua_gettop(lua); index > last; index--) {
        if (!lua_isnil(lua, index)) {
            error_raise(lua, "too many arguments: the call is %s", usage);
        }
    }
}

bool argument_is_plain_list(lua_State *lua, int index)
{
    constants_api_unwrap(lua, index);
    index = lua_absindex(lua, index);
    ASSERT(lua_istable(lua, index));
    lua_Unsigned length = lua_rawlen(lua, index);
    lua_Unsigned within = 0;
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1), within++) {
        if (!lua_isinteger(lua, -2) || (lua_Unsigned)lua_tointeger(lua, -2) - 1 >= length) {
            lua_pop(lua, 2);
            return false;
        }
    }
    return within == length;
}

const char *argument_check_string(lua_State *lua, int index, const char *what, const char *expected)
{
    if (lua_type(lua, index) != LUA_TSTRING) {
        argument_error(lua, index, what, expected);
    }
    size_t length;
    const char *string = lua_tolstring(lua, index, &length);
    if (strlen(string) != length) {
        error_raise(lua, "%s takes %s, which can't hold a NUL byte", what, expected);
    }
    return string;
}

void argument_check_keys(lua_State *lua, int index, const char *what, const char *const *keys,
                         size_t count)
{
    constants_api_unwrap(lua, index);
    /* Lua's order of keys differs between runs, so the least wrong one is told. */
    ASSERT(lua_istable(lua, index));
    const char *unknown = NULL;
    index = lua_absindex(lua, index);
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
        const char *key = argument_check_string(lua, -2, what, "names for keys");
        size_t i = 0;
        while (i < count && strcmp(key, keys[i]) != 0) {
            i++;
        }
        if (i == count && (!unknown || strcmp(key, unknown) < 0)) {
            unknown = key;
        }
    }
    if (!unknown) {
        return;
    }
    Suggestion suggestion = suggestion_for(unknown);
    suggestion_offer_all(&suggestion, keys, count);
    Buffer *message = error_message(vm_of(lua));
    buffer_format(message, "%s has no key '%s'%s", what, unknown, suggestion_hint(&suggestion));
    for (size_t i = 0; !suggestion.nearest && i < count; i++) {
        buffer_format(message, "%s%s", i == 0 ? "; its keys are " : ", ", keys[i]);
    }
    error_raise_message(lua);
}
