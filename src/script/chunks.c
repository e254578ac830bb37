/* Compiling files, and finding a file from the name in one of Lua's frames or messages. */
#include "script/chunks.h"

#include "base/bytes.h"
#include "script/compiler/native/native.h"
#include "script/compiler/rewrite.h"
#include "script/errors.h"
#include "script/vm.h"

#include <string.h>

const Chunk *chunk_named(const Vm *vm, const char *name, size_t length)
{
    for (uint32_t i = 0; i < vm->chunks.count; i++) {
        if (bytes_spell(name, length, vm->chunks.items[i].name)) {
            return &vm->chunks.items[i];
        }
    }
    return NULL;
}

/* Lua would cut a long name short in its messages. Doing that here keeps it recognisable. */
Chunk *chunk_for(lua_State *lua, const Source *source)
{
    Vm *vm = vm_of(lua);
    Chunk chunk = {.source = source};
    size_t length = strlen(source->path);
    size_t room = sizeof chunk.name - 1;
    snprintf(chunk.name, sizeof chunk.name, "%s%s", length > room ? "..." : "",
             source->path + (length > room ? length - room + 3 : 0));
    const Chunk *known = chunk_named(vm, chunk.name, strlen(chunk.name));
    if (known && known->source == source) {
        return (Chunk *)known;
    }
    if (known) {
        snprintf(chunk.name, sizeof chunk.name, "(%u)...%s", vm->chunks.count,
                 source->path + (length > 40 ? length - 40 : 0));
    }
    error_check_memory(lua, ARRAY_PUSH(vm->config->memory, vm->chunks, chunk));
    return &vm->chunks.items[vm->chunks.count - 1];
}

void chunk_load(lua_State *lua, const Source *source)
{
    const char *name = lua_pushfstring(lua, "=%s", chunk_for(lua, source)->name);
    /* A first line such as #!/usr/bin/env lua is skipped, as Lua's own loader does. */
    size_t start = source->text[0] == '#' ? strcspn(source->text, "\r\n") : 0;
    int status = luaL_loadbufferx(lua, source->text + start, source->length - start, name, "t");
    lua_remove(lua, -2);
    if (status == LUA_ERRMEM) {
        error_raise_out_of_memory(lua);
    }
    if (status != LUA_OK) {
        lua_error(lua);
    }
    rewrite_chunk(lua);
    native_add_chunk(lua, true);
}

const char *chunk_calling_file(lua_State *lua)
{
    const Vm *vm = vm_of(lua);
    lua_Debug frame;
    for (int level = 1; lua_getstack(lua, level, &frame); level++) {
        lua_getinfo(lua, "S", &frame);
        const Chunk *chunk = chunk_named(vm, frame.short_src, strlen(frame.short_src));
        if (chunk) {
            return chunk->source->path;
        }
    }
    return vm->definition->path;
}
