/* What scripts ask to happen at the tick's end. All that can be checked is checked at the call,
 * where the error has a line. */
#include "os/disk.h"
#include "os/path.h"
#include "save/slots.h"
#include "script/api/handles.h"
#include "script/api/names.h"
#include "script/api/world.h"
#include "script/arguments.h"
#include "script/chunks.h"
#include "script/errors.h"
#include "script/vm.h"

#include <string.h>

enum {
    MOST_SAVES_A_TICK = 64 /* They are written after the tick, beyond its time limit. */
};

static void clear_scene_request(Requests *requests)
{
    mem_free(requests->path);
    mem_free(requests->keep.entities.items);
    bitset_free(&requests->keep.resources);
    requests->scene_request = REQUEST_NONE;
    requests->path = NULL;
    requests->keep = (KeepSet){0};
}

void requests_clear(Requests *requests)
{
    clear_scene_request(requests);
    for (uint32_t i = 0; i < requests->saves.count; i++) {
        mem_free(requests->saves.items[i]);
    }
    mem_free(requests->saves.items);
    *requests = (Requests){.quit = requests->quit, .quit_status = requests->quit_status};
}

static Requests *check_requests(lua_State *lua, const char *method)
{
    world_api_check_self(lua, method);
    vm_world_to_change(lua);
    return &vm_of(lua)->config->requests;
}

int world_api_quit(lua_State *lua)
{
    Requests *requests = check_requests(lua, "quit");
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
    Requests *requests = check_requests(lua, "restart");
    argument_check_no_surplus(lua, 1, "world:restart(); only world:switch takes 'keep'");
    clear_scene_request(requests);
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
    static const char *const keys[] = {"keep"};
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

static bool scene_exists(const Vm *vm, Buffer *path, const char *beside, const char *name)
{
    buffer_clear(path);
    path_beside(vm->config->fs, path, beside, name);
    return fs_is_file(vm->config->fs, buffer_string(path)) ||
           fs_is_folder(vm->config->fs, buffer_string(path));
}

static void end_with(lua_State *lua, Requests *requests, const Buffer *path)
{
    clear_scene_request(requests);
    error_check_memory(lua, !path->failed);
    requests->path = mem_string(path->memory, buffer_string(path));
    error_check_memory(lua, requests->path != NULL);
}

int world_api_switch(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    Requests *requests = check_requests(lua, "switch");
    argument_check_no_surplus(lua, 3, "world:switch(scene, {keep = {...}})");
    const char *name = argument_check_string(lua, 2, "switch", "a scene's path");
    int keep = check_keep(lua);
    if (!scene_exists(vm, &vm->text, chunk_calling_file(lua), name) &&
        !scene_exists(vm, &vm->text, vm->definition->path, name)) {
        buffer_format(error_message(vm), "there is no scene '%s'", buffer_string(&vm->text));
        path_suggest(vm->config->fs, &vm->message, buffer_string(&vm->text));
        error_raise_message(lua);
    }
    end_with(lua, requests, &vm->text);
    read_keep(lua, keep, &requests->keep);
    requests->scene_request = REQUEST_SWITCH;
    return 0;
}

static const char *check_folder(lua_State *lua)
{
    const Buffer *folder = &vm_of(lua)->config->slots_folder;
    if (folder->length == 0) {
        error_raise(lua, "there is no folder for saves: neither XDG_DATA_HOME nor HOME is set");
    }
    return folder->bytes;
}

static const Buffer *check_slot(lua_State *lua, const char *method)
{
    Vm *vm = vm_of(lua);
    size_t length = 0;
    int whole = false;
    lua_Integer number = lua_type(lua, 2) == LUA_TNUMBER ? lua_tointegerx(lua, 2, &whole) : 0;
    if (whole) {
        lua_pushinteger(lua, number);
        lua_replace(lua, 2);
    }
    const char *name = lua_isinteger(lua, 2) || lua_type(lua, 2) == LUA_TSTRING
                           ? lua_tolstring(lua, 2, &length)
                           : "";
    if (!slots_name_is_valid(name, length)) {
        argument_error(
            lua, 2, method,
            "a slot's name: up to 100 letters, digits, _ and -, with spaces and dots between");
    }
    buffer_clear(&vm->text);
    slots_path(check_folder(lua), name, &vm->text);
    error_check_memory(lua, !vm->text.failed);
    return &vm->text;
}

static bool will_be_saved(const Requests *requests, const Buffer *path)
{
    for (uint32_t i = 0; i < requests->saves.count; i++) {
        if (strcmp(requests->saves.items[i], path->bytes) == 0) {
            return true;
        }
    }
    return false;
}

int world_api_save(lua_State *lua)
{
    Requests *requests = check_requests(lua, "save");
    argument_check_no_surplus(lua, 2, "world:save(slot)");
    const Buffer *path = check_slot(lua, "save");
    if (!will_be_saved(requests, path)) {
        if (requests->saves.count == MOST_SAVES_A_TICK) {
            error_raise(lua, "this is past the limit of %d saves in one tick", MOST_SAVES_A_TICK);
        }
        error_check_memory(lua,
                           ARRAY_RESERVE(path->memory, requests->saves, requests->saves.count + 1));
        char *copy = mem_string(path->memory, path->bytes);
        error_check_memory(lua, copy != NULL);
        requests->saves.items[requests->saves.count++] = copy;
    }
    return 0;
}

int world_api_restore(lua_State *lua)
{
    Requests *requests = check_requests(lua, "restore");
    argument_check_no_surplus(lua, 2, "world:restore(slot)");
    const Buffer *path = check_slot(lua, "restore");
    if (!fs_is_file(&DISK_FS, path->bytes) && !will_be_saved(requests, path)) {
        error_raise(lua, "there is no save '%s'; world:saves() lists those there are",
                    lua_tostring(lua, 2));
    }
    end_with(lua, requests, path);
    requests->scene_request = REQUEST_RESTORE;
    return 0;
}

int world_api_saves(lua_State *lua)
{
    Buffer *names = &vm_of(lua)->text;
    world_api_check_self(lua, "saves");
    argument_check_no_surplus(lua, 1, "world:saves()");
    buffer_clear(names);
    slots_list(check_folder(lua), names);
    error_check_memory(lua, !names->failed);
    lua_newtable(lua);
    lua_Integer count = 0;
    for (const char *name = buffer_string(names); *name; name += strlen(name) + 1) {
        lua_pushstring(lua, name);
        lua_rawseti(lua, -2, ++count);
    }
    return 1;
}
