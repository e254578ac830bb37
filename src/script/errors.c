/* Raising errors in Lua. */
#include "script/errors.h"

#include "script/chunks.h"
#include "script/vm.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_FRAMES_SEARCHED = 40,
};

Buffer *error_message(Vm *vm)
{
    buffer_clear(&vm->message);
    return &vm->message;
}

bool error_find_lua_frame(lua_State *lua, int *level, lua_Debug *frame)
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
    if (error_find_lua_frame(lua, &level, &frame)) {
        lua_pushfstring(lua, "%s:%d: %s", frame.short_src, frame.currentline, text);
    } else {
        lua_pushstring(lua, text);
    }
    lua_error(lua);
    abort();
}

const char *error_out_of_memory_text(const Vm *vm, char *text, size_t size)
{
    if (!vm->config->memory->hit_limit) {
        return "out of memory";
    }
    snprintf(text, size,
             "out of memory: what scripts hold, spawn and emit is past the limit of %zu MiB "
             "(--script-mib)",
             vm->config->script_bytes >> 20);
    return text;
}

void error_raise_out_of_memory(lua_State *lua)
{
    char text[128];
    raise_text(lua, error_out_of_memory_text(vm_of(lua), text, sizeof text));
}

void error_check_stack(lua_State *lua, int cells)
{
    uint32_t refusals = vm_of(lua)->heap.refusals;
    if (!lua_checkstack(lua, cells)) {
        error_check_memory(lua, vm_of(lua)->heap.refusals == refusals);
        raise_text(lua, "stack overflow");
    }
}

bool error_fail_out_of_memory(Vm *vm)
{
    error_message(vm)->failed = true;
    return false;
}

void error_raise_message(lua_State *lua)
{
    const Buffer *message = &vm_of(lua)->message;
    if (message->failed) {
        error_raise_out_of_memory(lua);
    }
    raise_text(lua, buffer_string(message));
}

void error_raise(lua_State *lua, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(error_message(vm_of(lua)), format, arguments);
    va_end(arguments);
    error_raise_message(lua);
}

void error_raise_rendered(lua_State *lua, const char *rendered)
{
    lua_pushstring(lua, rendered);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, LUA_REGISTRYINDEX, RENDERED_ERROR);
    lua_error(lua);
    abort();
}
