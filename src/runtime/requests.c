#include "runtime/requests.h"

#include "instance/link_scope.h"
#include "os/disk.h"
#include "runtime/saving.h"
#include "runtime/transition.h"
#include "save/slots.h"

#include <string.h>

static bool send_failure(Instance *instance, const Schema *event, const Buffer *message)
{
    LinkScope scope;
    Value payload;
    if (message->failed ||
        !value_default(instance->memory, &event->record,
                       link_scope_init(&scope, instance, RESOURCE_SLOT), &payload)) {
        return false;
    }
    uint32_t field = type_find_field(&event->record, "message", strlen("message"));
    if (field != NOT_FOUND) {
        String *text;
        if (!string_create(instance->memory, message->bytes, message->length, &text)) {
            value_release(&event->record, payload);
            return false;
        }
        string_release(payload.container->items[field].text);
        payload.container->items[field].text = text;
    }
    return world_emit(&instance->ecs, event, 0, payload, 0);
}

/* With `on_error`, what has been reported since `before` becomes that event. */
static void pass_failure_on(tess_world *world, const SlotRequest *request,
                            const Diagnostics *before)
{
    if (!request->on_error || world->vm_config.was_interrupted) {
        return;
    }
    Buffer message = {.memory = &world->memory};
    diag_take_error(&world->diagnostics, before, &message);
    if (!send_failure(world->current.instance, request->on_error, &message)) {
        diag_out_of_memory(&world->diagnostics);
    }
    buffer_free(&message);
    runtime_note_write(world); /* The step wouldn't fail again if it were run again. */
}

static bool find_slot(tess_world *world, const char *slot, Buffer *path)
{
    const Buffer *folder = &world->vm_config.slots_folder;
    if (folder->length == 0) {
        diag_error(&world->diagnostics, (SourceLoc){0}, NO_FOLDER_FOR_SLOTS);
        return false;
    }
    slots_path(folder->bytes, slot, path);
    return !path->failed || diag_out_of_memory(&world->diagnostics);
}

static bool write_slot(tess_world *world, const SlotRequest *request)
{
    Buffer path = {.memory = &world->memory};
    bool saved = find_slot(world, request->slot, &path);
    if (saved) {
        /* If the folder can't be made, the save says why it can't be written. */
        disk_create_private_folders_for(&world->memory, path.bytes);
        saved = saving_write_slot(world, path.bytes, request->note);
    }
    buffer_free(&path);
    return saved;
}

static bool write_slots(tess_world *world, const Requests *requests)
{
    static const char refusal[] = "world:save wrote nothing, since there was an error";
    /* An error may have left the world half changed, and a slot holds the player's last good one.
     */
    bool is_refused = requests->saves.count > 0 && world->diagnostics.error_count > 0;
    if (is_refused) {
        diag_warning(&world->diagnostics, (SourceLoc){0}, refusal);
    }
    bool saved = !is_refused;
    for (uint32_t i = 0; !world->vm_config.is_rerunning && i < requests->saves.count; i++) {
        const SlotRequest *request = &requests->saves.items[i];
        const Diagnostics before = world->diagnostics;
        if (is_refused && request->on_error) {
            diag_error(&world->diagnostics, (SourceLoc){0}, refusal);
        }
        if (is_refused || !write_slot(world, request)) {
            saved = false;
            pass_failure_on(world, request, &before);
        }
    }
    return saved;
}

static void restore_slot(tess_world *world, const Requests *requests)
{
    const Diagnostics before = world->diagnostics;
    const char *slot = requests->restore.slot;
    Buffer path = {.memory = &world->memory};
    bool restored = find_slot(world, slot, &path);
    if (restored && !fs_is_file(&DISK_FS, path.bytes)) {
        diag_error(&world->diagnostics, (SourceLoc){0}, "there is no save '%s'", slot);
        restored = false;
    }
    restored = restored && transition_restore(world, path.bytes);
    int error = 0;
    if (!restored) {
        pass_failure_on(world, &requests->restore, &before);
    } else if (requests->deletes_restored && !world->vm_config.is_rerunning) {
        error = disk_remove(path.bytes);
    }
    if (error != 0) {
        diag_warning(&world->diagnostics, (SourceLoc){0}, "can't delete '%s': %s", path.bytes,
                     strerror(error));
    }
    buffer_free(&path);
}

static void serve_scene_request(tess_world *world, const Requests *requests)
{
    if (requests->scene_request == REQUEST_RESTART) {
        transition_restart(world);
    } else if (requests->scene_request == REQUEST_SWITCH) {
        transition_switch(world, requests);
    } else if (requests->scene_request == REQUEST_RESTORE) {
        restore_slot(world, requests);
    }
}

bool requests_serve(tess_world *world)
{
    Requests *requests = &world->vm_config.requests;
    if (requests->saves.count == 0 && requests->scene_request == REQUEST_NONE) {
        return true;
    }
    /* A world that couldn't be saved isn't left. */
    if (write_slots(world, requests)) {
        serve_scene_request(world, requests);
    }
    requests_clear(requests);
    return world->diagnostics.error_count == 0;
}
