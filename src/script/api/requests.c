/* What scripts ask to happen at the tick's end. All that can be checked is checked at the call,
 * where the error has a line. */
#include "os/path.h"
#include "scene/switch_set.h"
#include "script/api/constants.h"
#include "script/api/handles.h"
#include "script/api/names.h"
#include "script/api/world.h"
#include "script/arguments.h"
#include "script/chunks.h"
#include "script/errors.h"
#include "script/vm.h"

#include <string.h>

enum {
    DEEPEST_SET = 32,
    LONGEST_SET = 1 << 20,
};

void requests_clear_scene(Requests *requests)
{
    mem_free(requests->path);
    mem_free(requests->set);
    mem_free(requests->set_at);
    mem_free(requests->keep.entities.items);
    bitset_free(&requests->keep.resources);
    requests->scene_request = REQUEST_NONE;
    requests->path = requests->set = requests->set_at = NULL;
    requests->keep = (KeepSet){0};
    requests->deletes_restored = false;
}

void requests_clear(Requests *requests)
{
    requests_clear_scene(requests);
    for (uint32_t i = 0; i < requests->saves.count; i++) {
        string_release(requests->saves.items[i].note);
    }
    mem_free(requests->saves.items);
    *requests = (Requests){.quit = requests->quit, .quit_status = requests->quit_status};
}

Requests *world_api_check_requests(lua_State *lua, const char *method)
{
    world_api_check_self(lua, method);
    vm_world_to_change(lua);
    return &vm_of(lua)->config->requests;
}

int world_api_quit(lua_State *lua)
{
    Requests *requests = world_api_check_requests(lua, "quit");
    argument_check_no_surplus(lua, 2, "world:quit(status)");
    int whole = lua_isnoneornil(lua, 2);
    lua_Integer status = lua_type(lua, 2) == LUA_TNUMBER ? lua_tointegerx(lua, 2, &whole) : 0;
    if (!whole || status < 0 || status > UINT8_MAX) {
        argument_error(lua, 2, "quit", "a status from 0 to 255");
    }
    requests->quit = true;
    requests->quit_status = (int)status;
    return 0;
}

int world_api_restart(lua_State *lua)
{
    Requests *requests = world_api_check_requests(lua, "restart");
    argument_check_no_surplus(lua, 1, "world:restart(); only world:switch takes 'keep'");
    requests_clear_scene(requests);
    requests->scene_request = REQUEST_RESTART;
    return 0;
}

/* With no `keep`, only checks the list. */
static void read_keep(lua_State *lua, int list, KeepSet *keep)
{
    const Vm *vm = vm_of(lua);
    for (lua_pushnil(lua); lua_next(lua, list); lua_pop(lua, 1)) {
        Entity entity = handle_entity_at(lua, -1);
        if (entity != 0) {
            if (keep) {
                error_check_memory(lua, ARRAY_PUSH(vm->config->memory, keep->entities, entity));
            }
            continue;
        }
        if (lua_type(lua, -1) != LUA_TSTRING) {
            argument_error(lua, -1, "'keep'", "entities and resources' names");
        }
        uint32_t resource = api_names_check_schema(lua, -1, SCHEMA_RESOURCE, "'keep'")->index;
        if (keep) {
            error_check_memory(lua, bitset_reserve(&keep->resources, vm->config->memory, resource));
            bitset_add(&keep->resources, resource);
        }
    }
}

/* Leaves the list on the stack and returns its index. */
static int check_keep(lua_State *lua)
{
    static const char *const keys[] = {"keep", "set", "remember", "forget"};
    if (!lua_isnoneornil(lua, 3) && !lua_istable(lua, 3)) {
        argument_error(lua, 3, "switch", "a table such as {keep = {\"Score\", hero}}");
    }
    if (lua_istable(lua, 3)) {
        argument_check_keys(lua, 3, "switch's table", keys, COUNT_OF(keys));
    }
    if (!lua_istable(lua, 3) || lua_getfield(lua, 3, "keep") == LUA_TNIL) {
        lua_newtable(lua);
    }
    if (!lua_istable(lua, -1)) {
        argument_error(lua, -1, "'keep'", "a list");
    }
    read_keep(lua, lua_gettop(lua), NULL);
    return lua_gettop(lua);
}

static bool push_option(lua_State *lua, const char *key)
{
    return lua_istable(lua, 3) && lua_getfield(lua, 3, key) != LUA_TNIL;
}

static bool check_flag(lua_State *lua, const char *key)
{
    if (!push_option(lua, key)) {
        return false;
    }
    if (!lua_isboolean(lua, -1)) {
        int value = lua_gettop(lua);
        argument_error(lua, value, lua_pushfstring(lua, "'%s'", key), "true or false");
    }
    return lua_toboolean(lua, -1);
}

static Datum check_scalar(lua_State *lua, int index)
{
    size_t length;
    if (lua_isinteger(lua, index)) {
        return datum_of_integer(lua_tointeger(lua, index));
    }
    if (lua_type(lua, index) == LUA_TNUMBER) {
        return (Datum){DATUM_REAL, .real = scalar_canonical_real(lua_tonumber(lua, index))};
    }
    if (lua_isboolean(lua, index)) {
        return (Datum){DATUM_BOOL, .integer = lua_toboolean(lua, index)};
    }
    if (lua_type(lua, index) != LUA_TSTRING) {
        argument_error(lua, index, "'set'", "numbers, booleans, strings and tables of these");
    }
    const char *text = lua_tolstring(lua, index, &length);
    return datum_of_text(text, length);
}

/* Appends the value on top as YAML, and pops it. The outermost is a map, even if it is empty. */
static void write_set(lua_State *lua, int depth, Buffer *out)
{
    if (depth > DEEPEST_SET || out->length > LONGEST_SET) {
        error_raise(lua, "'set' is past the limit of %d levels, or of 1 MiB", DEEPEST_SET);
    }
    error_check_stack(lua, LUA_MINSTACK);
    int value = lua_gettop(lua);
    constants_api_unwrap(lua, value);
    if (!lua_istable(lua, value)) {
        switch_set_write_scalar(check_scalar(lua, value), out);
    } else if (depth > 0 && argument_is_plain_list(lua, value)) {
        buffer_add(out, "[");
        for (lua_Integer i = 1; lua_rawgeti(lua, value, i) != LUA_TNIL; i++) {
            buffer_add(out, i > 1 ? ", " : "");
            write_set(lua, depth + 1, out);
        }
        buffer_add(out, "]");
    } else {
        const char *separator = "";
        buffer_add(out, "{");
        for (lua_pushnil(lua); lua_next(lua, value); separator = ", ") {
            if (lua_type(lua, -2) != LUA_TSTRING) {
                argument_error(lua, -2, "a map in 'set'", "strings as its keys");
            }
            buffer_add(out, separator);
            switch_set_write_scalar(check_scalar(lua, value + 1), out);
            buffer_add(out, ": ");
            write_set(lua, depth + 1, out);
        }
        buffer_add(out, "}");
    }
    lua_settop(lua, value - 1);
}

/* Its text stays on the stack. NULL if there is none. */
static const char *check_set(lua_State *lua)
{
    Buffer *text = &vm_of(lua)->text;
    if (!push_option(lua, "set")) {
        return NULL;
    }
    if (!lua_istable(lua, -1)) {
        argument_error(lua, -1, "'set'", "a table of constants, such as {level = \"Crypt\"}");
    }
    buffer_clear(text);
    write_set(lua, 0, text);
    error_check_memory(lua, !text->failed);
    return lua_pushstring(lua, text->bytes);
}

static void take_set(lua_State *lua, Requests *requests, const char *set)
{
    Memory *memory = vm_of(lua)->config->memory;
    luaL_where(lua, 1);
    requests->set = mem_string(memory, set);
    requests->set_at = mem_string(memory, lua_tostring(lua, -1));
    error_check_memory(lua, requests->set && requests->set_at);
}

static bool scene_exists(const Vm *vm, Buffer *path, const char *beside, const char *name)
{
    buffer_clear(path);
    path_beside(vm->config->fs, path, beside, name);
    return fs_is_file(vm->config->fs, buffer_string(path)) ||
           fs_is_folder(vm->config->fs, buffer_string(path));
}

static void end_with(lua_State *lua, Requests *requests, const Buffer *path)
{
    requests_clear_scene(requests);
    error_check_memory(lua, !path->failed);
    requests->path = mem_string(path->memory, buffer_string(path));
    error_check_memory(lua, requests->path != NULL);
}

int world_api_switch(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    Requests *requests = world_api_check_requests(lua, "switch");
    argument_check_no_surplus(lua, 3, "world:switch(scene, {keep = {...}})");
    const char *name = argument_check_string(lua, 2, "switch", "a scene's path");
    lua_settop(lua, 3);
    int keep = check_keep(lua);
    bool remembers = check_flag(lua, "remember");
    bool forgets = check_flag(lua, "forget");
    const char *set = check_set(lua);
    if (!scene_exists(vm, &vm->text, chunk_calling_file(lua), name) &&
        !scene_exists(vm, &vm->text, vm->definition->path, name)) {
        buffer_format(error_message(vm), "there is no scene '%s'", buffer_string(&vm->text));
        path_suggest(vm->config->fs, &vm->message, buffer_string(&vm->text));
        error_raise_message(lua);
    }
    end_with(lua, requests, &vm->text);
    read_keep(lua, keep, &requests->keep);
    if (set) {
        take_set(lua, requests, set);
    }
    requests->keep.remembers = remembers;
    requests->keep.forgets = forgets;
    requests->scene_request = REQUEST_SWITCH;
    return 0;
}
