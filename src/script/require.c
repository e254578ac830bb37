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

/* For each chunk's name, a table of the modules that it has been given, by the names that it used.
 */
static const char GIVEN = 0;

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

static bool push_candidates(lua_State *lua, const char *requirer, const char *relative)
{
    return push_candidate(lua, requirer, relative) ||
           push_candidate(lua, vm_of(lua)->definition->path, relative);
}

bool require_find_file(lua_State *lua, const char *requirer, const char *stem)
{
    const char *in_folder = lua_pushfstring(lua, "%s/init.lua", stem);
    const char *file = lua_pushfstring(lua, "%s.lua", stem);
    return push_candidates(lua, requirer, file) || push_candidates(lua, requirer, in_folder);
}

const char *require_push_stem(lua_State *lua, const char *name)
{
    if (name[0] == '\0' || name[0] == '.' || strpbrk(name, "/\\") || strstr(name, "..") ||
        path_has_extension(name, ".lua")) {
        return NULL;
    }
    return luaL_gsub(lua, name, ".", "/");
}

static bool is_in_a_folder_that_exists(lua_State *lua, const char *path)
{
    const char *folder = lua_pushlstring(lua, path, strlen(path) - strlen("/init.lua"));
    bool exists = fs_is_folder(vm_of(lua)->config->fs, folder);
    lua_pop(lua, 1);
    return exists;
}

/* The four paths that were tried are on the stack. An init.lua is told of only if its folder is
 * there. */
static _Noreturn void raise_missing(lua_State *lua, const char *name)
{
    Vm *vm = vm_of(lua);
    int first = lua_absindex(lua, -4);
    Buffer *message = error_message(vm);
    buffer_format(message, "there is no module '%s': looked for %s", name,
                  lua_tostring(lua, first));
    bool has_folder = false;
    for (int i = 1; i < 4; i++) {
        const char *path = lua_tostring(lua, first + i);
        bool is_folder = i >= 2 && is_in_a_folder_that_exists(lua, path);
        has_folder |= is_folder;
        if ((i < 2 || is_folder) && !lua_rawequal(lua, first + i, first + i - 1)) {
            buffer_format(message, " and %s", path);
        }
    }
    if (!has_folder) {
        path_suggest(vm->config->fs, message, lua_tostring(lua, first));
    }
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    if (lua_getfield(lua, -1, name) != LUA_TNIL) {
        error_raise(lua, "'%s' is built in, so use it without require", name);
    }
    error_raise_message(lua);
}

static const char *push_module_path(lua_State *lua, const char *name)
{
    const char *stem = require_push_stem(lua, name);
    if (!stem) {
        error_raise(
            lua, "'%s' isn't a module's name; for the file lib/vec.lua, write require \"lib.vec\"",
            name);
    }
    if (!require_find_file(lua, chunk_calling_file(lua), stem)) {
        raise_missing(lua, name);
    }
    return lua_tostring(lua, -1);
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

static void push_module(lua_State *lua, const char *name)
{
    Vm *vm = vm_of(lua);
    const char *path = push_module_path(lua, name);
    int path_index = lua_gettop(lua);
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, MODULES);
    int modules = lua_gettop(lua);
    if (lua_getfield(lua, modules, path) != LUA_TNIL) {
        if (lua_touserdata(lua, -1) == &LOADING) {
            error_raise(lua, "module '%s' requires itself, directly or through others", name);
        }
        return;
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
}

/* Pushes the table of what the calling file has been given, as chunk_calling_file would find that
 * file, but with no search for one that has asked before. */
static void push_given(lua_State *lua)
{
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &GIVEN) == LUA_TNIL) {
        lua_newtable(lua);
        lua_copy(lua, -1, -2);
        lua_rawsetp(lua, LUA_REGISTRYINDEX, &GIVEN);
    }
    lua_Debug frame;
    const char *caller = "";
    for (int level = 1; !*caller && lua_getstack(lua, level, &frame); level++) {
        lua_getinfo(lua, "S", &frame);
        if (frame.what[0] == 'C') {
            continue;
        }
        if (lua_getfield(lua, -1, frame.short_src) != LUA_TNIL) {
            return;
        }
        lua_pop(lua, 1);
        if (chunk_named(vm_of(lua), frame.short_src, strlen(frame.short_src))) {
            caller = frame.short_src;
        }
    }
    luaL_getsubtable(lua, -1, caller);
}

int require_module(lua_State *lua)
{
    const char *name = argument_check_string(lua, 1, "require", "a module's name");
    push_given(lua);
    int given = lua_gettop(lua);
    lua_pushvalue(lua, 1);
    if (lua_rawget(lua, given) == LUA_TNIL) {
        error_check_stack(lua, LUA_MINSTACK);
        push_module(lua, name);
        lua_pushvalue(lua, 1);
        lua_pushvalue(lua, -2);
        lua_rawset(lua, given);
    }
    return 1;
}

void require_forget_modules(lua_State *lua)
{
    lua_pushnil(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, MODULES);
    lua_pushnil(lua);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &GIVEN);
}
