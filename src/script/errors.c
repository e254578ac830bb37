/* Raising errors in Lua, and checking arguments. */
#include "script/vm.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_FRAMES_SEARCHED = 40,
};

Buffer *vm_message(Vm *vm)
{
    buffer_clear(&vm->message);
    return &vm->message;
}

bool find_lua_frame(lua_State *lua, int *level, lua_Debug *frame)
{
    for (; *level < MOST_FRAMES_SEARCHED && lua_getstack(lua, *level, frame); ++*level) {
        lua_getinfo(lua, "Sl", frame);
        if (frame->currentline > 0 && strcmp(frame->short_src, LIBRARY_CHUNK) != 0) {
            return true;
        }
    }
    return false;
}

static _Noreturn void raise_text(lua_State *lua, const char *text)
{
    lua_Debug frame;
    int level = 0;
    if (find_lua_frame(lua, &level, &frame)) {
        lua_pushfstring(lua, "%s:%d: %s", frame.short_src, frame.currentline, text);
    } else {
        lua_pushstring(lua, text);
    }
    lua_error(lua);
    abort();
}

const char *out_of_memory_text(const Vm *vm, char *text, size_t size)
{
    if (!vm->host->memory->hit_limit) {
        return "out of memory";
    }
    snprintf(text, size,
             "out of memory: what scripts hold, spawn and emit is past the limit of %zu MiB "
             "(--script-mib)",
             vm->host->script_bytes >> 20);
    return text;
}

void vm_raise_out_of_memory(lua_State *lua)
{
    char text[128];
    raise_text(lua, out_of_memory_text(vm_of(lua), text, sizeof text));
}

void require_stack(lua_State *lua, int cells)
{
    uint32_t refusals = vm_of(lua)->heap.refusals;
    if (!lua_checkstack(lua, cells)) {
        require_memory(lua, vm_of(lua)->heap.refusals == refusals);
        raise_text(lua, "stack overflow");
    }
}

bool vm_fail_out_of_memory(Vm *vm)
{
    vm_message(vm)->failed = true;
    return false;
}

void vm_raise(lua_State *lua)
{
    const Buffer *message = &vm_of(lua)->message;
    if (message->failed) {
        vm_raise_out_of_memory(lua);
    }
    raise_text(lua, buffer_string(message));
}

void vm_error(lua_State *lua, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(vm_message(vm_of(lua)), format, arguments);
    va_end(arguments);
    vm_raise(lua);
}

void vm_raise_rendered(lua_State *lua, const char *rendered)
{
    lua_pushstring(lua, rendered);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, LUA_REGISTRYINDEX, RENDERED_ERROR);
    lua_error(lua);
    abort();
}

void describe_lua_value(lua_State *lua, int index, Buffer *out)
{
    const ContainerProxy *view = to_view(lua, index);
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
        buffer_add(out, to_entity(lua, index) ? "an entity" : "a component");
    } else if (lua_isnoneornil(lua, index)) {
        buffer_add(out, "nil");
    } else if (view && !view->type) {
        buffer_add(out, "something that was read before a reload");
    } else {
        buffer_format(out, "a %s", view ? KIND_NAMES[view->type->kind] : luaL_typename(lua, index));
    }
}

void vm_argument_error(lua_State *lua, int index, const char *what, const char *expected)
{
    Buffer *message = vm_message(vm_of(lua));
    buffer_format(message, "%s takes %s, not ", what, expected);
    describe_lua_value(lua, index, message);
    vm_raise(lua);
}

void vm_check_one_argument(lua_State *lua, const char *what, const char *expected)
{
    if (!lua_isnoneornil(lua, 3)) {
        vm_error(lua, "%s takes one %s, not %d arguments", what, expected, lua_gettop(lua) - 1);
    }
}

void vm_check_no_surplus(lua_State *lua, int last, const char *usage)
{
    for (int index = lua_gettop(lua); index > last; index--) {
        if (!lua_isnil(lua, index)) {
            vm_error(lua, "too many arguments: the call is %s", usage);
        }
    }
}

bool is_plain_list(lua_State *lua, int index)
{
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

const char *vm_check_string(lua_State *lua, int index, const char *what, const char *expected)
{
    if (lua_type(lua, index) != LUA_TSTRING) {
        vm_argument_error(lua, index, what, expected);
    }
    size_t length;
    const char *string = lua_tolstring(lua, index, &length);
    if (strlen(string) != length) {
        vm_error(lua, "%s takes %s, which can't hold a NUL byte", what, expected);
    }
    return string;
}

void vm_check_keys(lua_State *lua, int index, const char *what, const char *const *keys,
                   size_t count)
{
    /* Lua's order of keys differs between runs, so the least wrong one is told. */
    ASSERT(lua_istable(lua, index));
    const char *unknown = NULL;
    index = lua_absindex(lua, index);
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
        const char *key = vm_check_string(lua, -2, what, "names for keys");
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
    Buffer *message = vm_message(vm_of(lua));
    buffer_format(message, "%s has no key '%s'%s", what, unknown, suggestion_hint(&suggestion));
    for (size_t i = 0; !suggestion.nearest && i < count; i++) {
        buffer_format(message, "%s%s", i == 0 ? "; its keys are " : ", ", keys[i]);
    }
    vm_raise(lua);
}
