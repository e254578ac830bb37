#include "runtime/saving.h"

#include "os/disk.h"
#include "os/path.h"
#include "save/save.h"

#include <string.h>

static bool is_of_the_scene(const Definition *definition, const char *path)
{
    for (uint32_t i = 0; i < definition->files.dependencies.count; i++) {
        if (fs_same_file(&DISK_FS, definition->files.dependencies.items[i].path, path)) {
            return true;
        }
    }
    return false;
}

static bool write_save(tess_world *world, const char *path, SaveHeading heading)
{
    if (fs_is_file(&DISK_FS, path) && is_of_the_scene(world->current.definition, path)) {
        diag_error(&world->diagnostics, (SourceLoc){0},
                   "can't save to '%s': it is one of the scene's own files", path);
        return false;
    }
    /* A save lists pending slots as free, and this run must go on as its restore would. */
    entities_recycle(&world->current.instance->ecs.store.entities);
    const char *current = world->current.definition->path;
    bool switched = strcmp(current, world->first_scene) != 0;
    Buffer scene = {.memory = &world->memory};
    path_relative_to(&scene, world->first_scene, current);
    bool saved = false;
    if (scene.failed) {
        diag_out_of_memory(&world->diagnostics);
    } else {
        heading.scene = switched ? scene.bytes : NULL;
        saved = save_write(world->current.instance, &heading, path, &world->diagnostics);
    }
    buffer_free(&scene);
    return saved;
}

bool saving_write(tess_world *world, const char *path)
{
    return write_save(world, path, (SaveHeading){0});
}

bool saving_write_slot(tess_world *world, const char *path, const String *note)
{
    return write_save(world, path, (SaveHeading){.has_info = true, .note = note});
}
