/* `require`. Files come through the definition's set, so each is watched. */
#include "script/require.h"

#include "os/path.h"
#include "script/arguments.h"
#include "script/chunks.h"
#include "script/errors.h"
#include "script/vm.h"

#include <string.h>

static const char MODULES[] = "tessera.modules";
static const char LOADING = 0;

/* A place where the module isn't yet is watched too: a file put there would take its place. */
static bool push_candidate(lua_State *lua, const char *beside, const char *relative)
{
    Vm *vm = vm_of(lua);
    buffer_clear(&vm->text);
    path_beside(vm->config->fs, &vm->text, beside, relative);
    vm_push_text(lua, &vm->text);
    const char *path = lua_tostring(lua, -1);
    bool exists = fs_is_file(vm->config->fs, path);
    if (!exists) {
        error_check_memory(lua, files_note(vm_files(vm), path, DEPENDENCY_TEXT));
    }
    return exists;
}

bool require_find_file(lua_State *lua, const char *requirer, const char *relative)
{
    if (push_candidate(lua, requirer, relative)) {
        return true;
    }
    return push_candidate(lua, vm_of(lua)->definition->path, relative);
}

const char *require_push_file_name(lua_State *lua, const char *name)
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
    const char *relative = require_push_file_name(lua, name);
    if (!relative) {
        error_raise(
            lua, "'%s' isn't a module's name; for the file lib/vec.lua, write require \"lib.vec\"",
            name);
    }
    if (require_find_file(lua, chunk_calling_file(lua), relative)) {
        return lua_tostring(lua, -1);
    }
    Buffer *message = error_message(vm);
    buffer_format(message, "there is no module '%s': looked for %s", name, lua_tostring(lua, -2));
    if (!lua_rawequal(lua, -1, -2)) {
        buffer_format(message, " and %s", lua_tostring(lua, -1));
    }
    path_suggest(vm->config->fs, message, lua_tostring(lua, -2));
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    if (lua_getfield(lua, -1, name) != LUA_TNIL) {
        error_raise(lua, "'%s' is built in, so use it without require", name);
    }
    error_raise_message(lua);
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

int require_module(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    const char *name = argument_check_string(lua, 1, "require", "a module's name");
    const char *path = push_module_path(lua, name);
    int path_index = lua_gettop(lua);
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, MODULES);
    int modules = lua_gettop(lua);
    if (lua_getfield(lua, modules, path) != LUA_TNIL) {
        if (lua_touserdata(lua, -1) == &LOADING) {
            error_raise(lua, "module '%s' requires itself, directly or through others", name);
        }
        return 1;
    }
    const SceneFile *file = files_read(vm_files(vm), path, (SourceLoc){0}, vm->config->diagnostics);
    if (!file) {
        error_raise(lua, "can't load module '%s'", name);
    }
    chunk_for(lua, &file->source)->required_in_play_by =
        vm->instance ? chunk_calling_file(lua) : NULL;
    mark_loading(lua, modules, path_index);
    chunk_load(lua, &file->source);
    lua_pushvalue(lua, 1);
    lua_call(lua, 1, 1);
    if (lua_isnil(lua, -1)) {
        lua_pushboolean(lua, true);
    }
    lua_pushvalue(lua, -1);
    lua_setfield(lua, modules, path);
    return 1;
}

void require_forget_modules(lua_State *lua)
{
    lua_pushnil(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, MODULES);
}
