/* Compiling files, and `require`. Files come through the definition's set, so each is watched. */
#include "base/bytes.h"
#include "os/path.h"
#include "script/vm.h"

#include <string.h>

static const char MODULES[] = "tessera.modules";
static const char LOADING = 0;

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
static Chunk *chunk_for(lua_State *lua, const Source *source)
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
    require_memory(lua, ARRAY_PUSH(vm->host->memory, vm->chunks, chunk));
    return &vm->chunks.items[vm->chunks.count - 1];
}

void load_chunk(lua_State *lua, const Source *source)
{
    const char *name = lua_pushfstring(lua, "=%s", chunk_for(lua, source)->name);
    /* A first line such as #!/usr/bin/env lua is skipped, as Lua's own loader does. */
    size_t start = source->text[0] == '#' ? strcspn(source->text, "\r\n") : 0;
    int status = luaL_loadbufferx(lua, source->text + start, source->length - start, name, "t");
    lua_remove(lua, -2);
    if (status == LUA_ERRMEM) {
        vm_raise_out_of_memory(lua);
    }
    if (status != LUA_OK) {
        lua_error(lua);
    }
}

const char *calling_file(lua_State *lua)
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

/* A place where the module isn't yet is watched too: a file put there would take its place. */
static bool push_candidate(lua_State *lua, const char *beside, const char *relative)
{
    Vm *vm = vm_of(lua);
    buffer_clear(&vm->text);
    path_beside(vm->host->fs, &vm->text, beside, relative);
    push_text(lua, &vm->text);
    const char *path = lua_tostring(lua, -1);
    bool exists = fs_is_file(vm->host->fs, path);
    if (!exists) {
        require_memory(lua, files_note(vm_files(vm), path, DEPENDENCY_TEXT));
    }
    return exists;
}

bool find_module_file(lua_State *lua, const char *requirer, const char *relative)
{
    if (push_candidate(lua, requirer, relative)) {
        return true;
    }
    return push_candidate(lua, vm_of(lua)->definition->path, relative);
}

const char *push_module_file(lua_State *lua, const char *name)
{
    if (name[0] == '\0' || name[0] == '.' || strpbrk(name, "/\\") || strstr(name, "..") ||
        path_has_extension(name, ".lua")) {
        return NULL;
    }
    return lua_pushfstring(lua, "%s.lua", luaL_gsub(lua, name, ".", "/"));
}

static const char *push_module_path(lua_State *lua, const char *name)
{
    Vm *vm = vm_of(lua);
    const char *relative = push_module_file(lua, name);
    if (!relative) {
        vm_error(lua,
                 "'%s' isn't a module's name; for the file lib/vec.lua, write require \"lib.vec\"",
                 name);
    }
    if (find_module_file(lua, calling_file(lua), relative)) {
        return lua_tostring(lua, -1);
    }
    Buffer *message = vm_message(vm);
    buffer_format(message, "there is no module '%s': looked for %s", name, lua_tostring(lua, -2));
    if (!lua_rawequal(lua, -1, -2)) {
        buffer_format(message, " and %s", lua_tostring(lua, -1));
    }
    path_suggest(vm->host->fs, message, lua_tostring(lua, -2));
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    if (lua_getfield(lua, -1, name) != LUA_TNIL) {
        vm_error(lua, "'%s' is built in, so use it without require", name);
    }
    vm_raise(lua);
}

/* However its top level ends, the module stops counting as under way. Upvalues: the table, the
 * path. */
static int finish_loading(lua_State *lua)
{
    lua_pushvalue(lua, lua_upvalueindex(2));
    if (lua_rawget(lua, lua_upvalueindex(1)) == LUA_TLIGHTUSERDATA &&
        lua_touserdata(lua, -1) == &LOADING) {
        lua_pushvalue(lua, lua_upvalueindex(2));
        lua_pushnil(lua);
        lua_rawset(lua, lua_upvalueindex(1));
    }
    return 0;
}

static void mark_loading(lua_State *lua, int modules, int path)
{
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushvalue(lua, modules);
    lua_pushvalue(lua, path);
    lua_pushcclosure(lua, finish_loading, 2);
    lua_setfield(lua, -2, "__close");
    lua_setmetatable(lua, -2);
    lua_toclose(lua, -1);
    lua_pushlightuserdata(lua, (void *)&LOADING);
    lua_setfield(lua, modules, lua_tostring(lua, path));
}

int script_require(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    const char *name = vm_check_string(lua, 1, "require", "a module's name");
    const char *path = push_module_path(lua, name);
    int path_index = lua_gettop(lua);
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, MODULES);
    int modules = lua_gettop(lua);
    if (lua_getfield(lua, modules, path) != LUA_TNIL) {
        if (lua_touserdata(lua, -1) == &LOADING) {
            vm_error(lua, "module '%s' requires itself, directly or through others", name);
        }
        return 1;
    }
    const SceneFile *file = files_read(vm_files(vm), path, (SourceLoc){0}, vm->host->diagnostics);
    if (!file) {
        vm_error(lua, "can't load module '%s'", name);
    }
    chunk_for(lua, &file->source)->required_in_play_by = vm->instance ? calling_file(lua) : NULL;
    mark_loading(lua, modules, path_index);
    load_chunk(lua, &file->source);
    lua_pushvalue(lua, 1);
    lua_call(lua, 1, 1);
    if (lua_isnil(lua, -1)) {
        lua_pushboolean(lua, true);
    }
    lua_pushvalue(lua, -1);
    lua_setfield(lua, modules, path);
    return 1;
}

void forget_modules(lua_State *lua)
{
    lua_pushnil(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, MODULES);
}
