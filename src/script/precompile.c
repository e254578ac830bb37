/* A `require` within a function runs long after the load. Its module is compiled with the load all
 * the same, so that a mistake in it refuses a reload and doesn't stop the world later. */
#include "base/bytes.h"
#include "base/lua_text.h"
#include "script/chunks.h"
#include "script/require.h"
#include "script/vm.h"

#include <string.h>

/* Pushes the stem that a call of `require` names, if what follows the word is one plain string. */
static bool push_required_stem(lua_State *lua, const char *at)
{
    size_t length;
    at = lua_text_first_string(at, &length);
    if (!at || strspn(at, LUA_NAME_CHARACTERS ".-") != length) {
        return false;
    }
    const char *name = lua_pushlstring(lua, at, length);
    return require_push_stem(lua, name) != NULL;
}

static Chunk *chunk_at(const Vm *vm, const char *path)
{
    for (uint32_t i = 0; i < vm->chunks.count; i++) {
        if (strcmp(vm->chunks.items[i].source->path, path) == 0) {
            return &vm->chunks.items[i];
        }
    }
    return NULL;
}

static int compile_file(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    const char *path = lua_touserdata(lua, 1);
    if (chunk_at(vm, path)) {
        return 0;
    }
    const SceneFile *file = files_read(vm_files(vm), path, (SourceLoc){0}, vm->config->diagnostics);
    if (file) {
        chunk_load(lua, &file->source);
    }
    return 0;
}

/* It is no error, since the call may never be reached, or may be within a `pcall`. */
static void warn_of_missing(const Vm *vm, const Source *source, const char *call, const char *stem)
{
    if (vm->config->diagnostics->error_count == 0) {
        diag_warning(vm->config->diagnostics,
                     source_place_at(source, (size_t)(call - source->text)),
                     "there is no %s.lua for this to require", stem);
    }
}

static int compile_what_is_named(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    const Source *source = lua_touserdata(lua, 1);
    for (const char *at = source->text, *end; *at; at = end, lua_settop(lua, 1)) {
        end = lua_text_skip_token(at);
        if (!bytes_spell(at, (size_t)(end - at), "require") || !push_required_stem(lua, end)) {
            continue;
        }
        const char *stem = lua_tostring(lua, -1);
        if (require_find_file(lua, source->path, stem)) {
            vm_protect(vm, compile_file, (void *)lua_tostring(lua, -1));
        } else {
            warn_of_missing(vm, source, at, stem);
        }
    }
    return 0;
}

/* Only while that script is unchanged, and so has the very same Source: an edit to it may have
 * taken the `require` out. */
static void compile_what_play_required(Vm *vm, const Vm *running, const Source *script)
{
    for (uint32_t i = 0; running && i < running->chunks.count; i++) {
        const char *path = running->chunks.items[i].source->path;
        if (running->chunks.items[i].required_in_play_by != script->path ||
            !fs_is_file(vm->config->fs, path)) {
            continue;
        }
        if (!vm_protect(vm, compile_file, (void *)path)) {
            continue;
        }
        Chunk *chunk = chunk_at(vm, path);
        if (chunk) {
            chunk->required_in_play_by = script->path;
        }
    }
}

void vm_compile_modules_ahead(Vm *vm, const Vm *running)
{
    /* The list grows by each module that is found. */
    for (uint32_t i = 0; i < vm->chunks.count; i++) {
        const Source *source = vm->chunks.items[i].source;
        vm_protect(vm, compile_what_is_named, (void *)source);
        compile_what_play_required(vm, running, source);
    }
}
