/* The world's methods for slots. Saves and restores are requests, which wait for the tick's end. */
#include "save/slots.h"

#include "os/disk.h"
#include "save/save.h"
#include "script/api/names.h"
#include "script/api/world.h"
#include "script/arguments.h"
#include "script/errors.h"

#include <string.h>

enum {
    MOST_SAVES_A_TICK = 64, /* They are written after the tick, beyond its time limit. */
    AT_SLOT = 2,
    AT_OPTIONS,
};

static const char *check_slot(lua_State *lua, const char *method)
{
    size_t length = 0;
    int whole = false;
    lua_Integer number =
        lua_type(lua, AT_SLOT) == LUA_TNUMBER ? lua_tointegerx(lua, AT_SLOT, &whole) : 0;
    if (whole) {
        lua_pushinteger(lua, number);
        lua_replace(lua, AT_SLOT);
    }
    const char *name = lua_isinteger(lua, AT_SLOT) || lua_type(lua, AT_SLOT) == LUA_TSTRING
                           ? lua_tolstring(lua, AT_SLOT, &length)
                           : "";
    if (!slot_name_is_valid(name, length)) {
        argument_error(lua, AT_SLOT, method, "a slot's name: " SLOT_NAME_RULE);
    }
    return name;
}

static const char *check_folder(lua_State *lua)
{
    const Buffer *folder = &vm_of(lua)->config->slots_folder;
    if (folder->length == 0) {
        error_raise(lua, NO_FOLDER_FOR_SLOTS);
    }
    return folder->bytes;
}

/* The path of the slot's file, or NULL if it has none. */
static const char *find_file(lua_State *lua, const char *slot)
{
    Vm *vm = vm_of(lua);
    if (vm->config->slots_folder.length == 0) {
        return NULL;
    }
    buffer_clear(&vm->text);
    slots_path(vm->config->slots_folder.bytes, slot, &vm->text);
    error_check_memory(lua, !vm->text.failed);
    return fs_is_file(&DISK_FS, vm->text.bytes) ? vm->text.bytes : NULL;
}

static bool push_option(lua_State *lua, const char *key)
{
    if (!lua_istable(lua, AT_OPTIONS)) {
        return false;
    }
    lua_pushstring(lua, key);
    return lua_rawget(lua, AT_OPTIONS) != LUA_TNIL;
}

static const Schema *check_on_error(lua_State *lua)
{
    if (!push_option(lua, "on_error")) {
        check_folder(lua);
        return NULL;
    }
    const Schema *event = api_names_check_schema(lua, -1, SCHEMA_EVENT, "'on_error'");
    uint32_t message = type_find_field(&event->record, "message", strlen("message"));
    if (message != NOT_FOUND && event->record.fields[message].type->kind != KIND_STRING) {
        error_raise(lua, "'on_error' tells what failed in %s.message, so that must be a string",
                    event->name);
    }
    return event;
}

/* A restore takes only the first of the keys. */
static SlotRequest check_request(lua_State *lua, const char *method, size_t key_count)
{
    static const char *const keys[] = {"on_error", "note"};
    SlotRequest request = {0};
    snprintf(request.slot, sizeof request.slot, "%s", check_slot(lua, method));
    lua_settop(lua, AT_OPTIONS);
    if (lua_istable(lua, AT_OPTIONS)) {
        argument_check_keys(lua, AT_OPTIONS, lua_pushfstring(lua, "%s's table", method), keys,
                            key_count);
    } else if (!lua_isnil(lua, AT_OPTIONS)) {
        argument_error(lua, AT_OPTIONS, method, "a table such as {on_error = \"Failed\"}");
    }
    request.on_error = check_on_error(lua);
    return request;
}

static String *create_note(lua_State *lua)
{
    if (!push_option(lua, "note")) {
        return NULL;
    }
    if (lua_type(lua, -1) != LUA_TSTRING) {
        argument_error(lua, -1, "'note'", "a string");
    }
    size_t length;
    const char *text = lua_tolstring(lua, -1, &length);
    if (length > LONGEST_NOTE) {
        error_raise(lua, "a note has up to %d bytes, and this one has %zu", LONGEST_NOTE, length);
    }
    String *note;
    error_check_memory(lua, string_create(vm_of(lua)->config->memory, text, length, &note));
    return note;
}

/* Its position, or else their count. */
static uint32_t find_save(const Requests *requests, const char *slot)
{
    uint32_t at = 0;
    while (at < requests->saves.count && strcmp(requests->saves.items[at].slot, slot) != 0) {
        at++;
    }
    return at;
}

int world_api_save(lua_State *lua)
{
    Requests *requests = world_api_check_requests(lua, "save");
    argument_check_no_surplus(lua, AT_OPTIONS, "world:save(slot, options)");
    SlotRequest save = check_request(lua, "save", 2);
    uint32_t at = find_save(requests, save.slot);
    if (at == MOST_SAVES_A_TICK) {
        error_raise(lua, "this is past the limit of %d saves in one tick", MOST_SAVES_A_TICK);
    }
    error_check_memory(lua, ARRAY_RESERVE(vm_of(lua)->config->memory, requests->saves, at + 1));
    save.note = create_note(lua);
    if (at == requests->saves.count) {
        requests->saves.count++;
    } else {
        string_release(requests->saves.items[at].note);
    }
    requests->saves.items[at] = save;
    requests->deletes_restored &= strcmp(requests->restore.slot, save.slot) != 0;
    return 0;
}

int world_api_restore(lua_State *lua)
{
    Requests *requests = world_api_check_requests(lua, "restore");
    argument_check_no_surplus(lua, AT_OPTIONS, "world:restore(slot, options)");
    SlotRequest restore = check_request(lua, "restore", 1);
    /* A step that is run again gets what it got the first time, even from a deleted slot. */
    if (!restore.on_error && !vm_of(lua)->config->is_rerunning && !find_file(lua, restore.slot) &&
        find_save(requests, restore.slot) == requests->saves.count) {
        error_raise(lua, "there is no save '%s'; world:saves() lists those there are",
                    restore.slot);
    }
    requests_clear_scene(requests);
    requests->restore = restore;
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

static int return_no_save(lua_State *lua, const char *slot)
{
    lua_pushnil(lua);
    lua_pushfstring(lua, "there is no save '%s'", slot);
    return 2;
}

/* Leaves the note, or else what is wrong, in `text`, since Lua may raise at any push. */
static bool read_info(const VmConfig *config, const char *path, SaveInfo *info, Buffer *text)
{
    const Diagnostics none = {.memory = config->memory};
    Diagnostics found = none;
    SavedWorld saved;
    bool was_read = save_read_info(config->memory, path, config->modules, &saved, &found);
    *info = saved.info;
    if (was_read) {
        buffer_append(text, info->note, info->note_length);
    } else {
        diag_take_error(&found, &none, text);
    }
    saved_world_free(&saved);
    diag_clear(&found);
    return was_read;
}

int world_api_save_info(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    world_api_check_self(lua, "save_info");
    argument_check_no_surplus(lua, AT_SLOT, "world:save_info(slot)");
    const char *slot = check_slot(lua, "save_info");
    const char *path = find_file(lua, slot);
    if (!path) {
        return return_no_save(lua, slot);
    }
    SaveInfo info;
    Buffer *text = error_message(vm);
    bool was_read = read_info(vm->config, path, &info, text);
    error_check_memory(lua, !text->failed);
    if (!was_read) {
        lua_pushnil(lua);
        lua_pushstring(lua, buffer_string(text));
        return 2;
    }
    lua_createtable(lua, 0, 3);
    lua_pushlstring(lua, buffer_string(text), text->length);
    lua_setfield(lua, -2, "note");
    lua_pushnumber(lua, info.time);
    lua_setfield(lua, -2, "time");
    lua_pushinteger(lua, info.written);
    lua_setfield(lua, -2, "written");
    return 1;
}

static bool cancel_save(Requests *requests, const char *slot)
{
    uint32_t at = find_save(requests, slot);
    if (at == requests->saves.count) {
        return false;
    }
    SlotRequest *save = &requests->saves.items[at];
    string_release(save->note);
    memmove(save, save + 1, (--requests->saves.count - at) * sizeof *save);
    return true;
}

int world_api_delete_save(lua_State *lua)
{
    Requests *requests = world_api_check_requests(lua, "delete_save");
    argument_check_no_surplus(lua, AT_SLOT, "world:delete_save(slot)");
    const char *slot = check_slot(lua, "delete_save");
    const char *path = find_file(lua, slot);
    int error = 0;
    if (requests->scene_request == REQUEST_RESTORE && strcmp(requests->restore.slot, slot) == 0) {
        requests->deletes_restored = true;
    } else if (!vm_of(lua)->config->is_rerunning) {
        if (!cancel_save(requests, slot) && !path) {
            return return_no_save(lua, slot);
        }
        error = path ? disk_remove(path) : 0;
    }
    if (error != 0) {
        lua_pushnil(lua);
        lua_pushfstring(lua, "can't delete '%s': %s", path, strerror(error));
        return 2;
    }
    lua_pushboolean(lua, true);
    return 1;
}
