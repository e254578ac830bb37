#include "runtime/remembering.h"

#include "os/path.h"
#include "save/save.h"

#include <string.h>

static bool copy_text(Memory *memory, const char *text, String **out)
{
    return !text || string_create(memory, text, strlen(text), out);
}

static bool list_leavers(const Store *store, const KeepSet *keep, EntityList *left)
{
    bool *kept = mem_zeroed(store->memory, store->entities.slots.count, sizeof *kept);
    if (!kept) {
        return false;
    }
    keep_set_mark(keep, store, kept);
    bool listed = true;
    BITSET_EACH (slot, &store->entities.alive) {
        listed =
            listed && (!kept[slot] || ARRAY_PUSH(store->memory, *left, store_entity(store, slot)));
    }
    mem_free(kept);
    return listed;
}

static bool describe_current(tess_world *world, const KeepSet *keep, RememberedScene *scene)
{
    Memory *memory = &world->memory;
    const Definition *definition = world->current.definition;
    Buffer path = {.memory = memory};
    path_relative_to(&path, world->first_scene, definition->path);
    bool described = !path.failed && copy_text(memory, path.bytes, &scene->scene) &&
                     copy_text(memory, definition->set, &scene->set) &&
                     copy_text(memory, definition->set_differs, &scene->differs) &&
                     list_leavers(runtime_store(world), keep, &scene->left) &&
                     save_write_remembered(world->current.instance, &scene->save);
    buffer_free(&path);
    return described;
}

bool remembering_after_leaving(tess_world *world, const KeepSet *keep, Remembered **remembered)
{
    *remembered = keep->forgets ? NULL : remembered_retain(world->current.instance->remembered);
    if (!keep->remembers) {
        return true;
    }
    RememberedScene *scene = remembered_scene_create(&world->memory);
    bool added = scene && describe_current(world, keep, scene) &&
                 remembered_change(remembered, &world->memory, NULL, scene);
    remembered_scene_release(scene);
    return added;
}

static bool is_same_text(const String *text, const char *other)
{
    return strcmp(string_bytes(text), other ? other : "") == 0;
}

static bool has_candidates_file(tess_world *world, const RememberedScene *scene)
{
    Buffer path = {.memory = &world->memory};
    path_beside(world->vm_config.fs, &path, world->first_scene, string_bytes(scene->scene));
    if (path.failed) {
        diag_out_of_memory(&world->diagnostics);
    }
    bool is_same =
        fs_same_file(world->vm_config.fs, buffer_string(&path), world->candidate.definition->path);
    buffer_free(&path);
    return is_same;
}

/* A level that the game began in has no `set`, and a door leads back to it with one. An equal `set`
 * comes first, since an edit to the files' own values may have changed what differs from them. */
const RememberedScene *remembering_find(tess_world *world, const Remembered *remembered)
{
    const Definition *definition = world->candidate.definition;
    const RememberedScene *found = NULL;
    for (uint32_t i = 0; remembered && i < remembered->count; i++) {
        const RememberedScene *scene = remembered->scenes[i];
        bool fits = is_same_text(scene->set, definition->set) ||
                    (!found && is_same_text(scene->differs, definition->set_differs));
        if (fits && has_candidates_file(world, scene)) {
            found = scene;
        }
    }
    return found;
}
