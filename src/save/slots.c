#include "save/slots.h"

#include "base/slot_name.h"
#include "os/atomic_file.h"
#include "os/clock.h"
#include "os/disk.h"
#include "os/folders.h"
#include "os/path.h"
#include "save/file_names.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

/* Two games in folders of one name must not overwrite each other's saves. */
static void write_folder_by_place(const char *games, const char *scene_path, Buffer *out)
{
    Buffer real_path = {.memory = out->memory};
    if (disk_real_path(scene_path, &real_path) == 0) {
        char *path = real_path.bytes;
        uint32_t number = file_names_number(path, real_path.length);
        path[path_folder_length(path) - 1] = '\0';
        buffer_format(out, "%s%s-%08" PRIx32 "/", games, path + path_folder_length(path), number);
    }
    out->failed |= real_path.failed;
    buffer_free(&real_path);
}

/* These return an errno. */
static int copy_file(Memory *memory, const char *from, const char *to)
{
    Buffer bytes = {.memory = memory};
    int error = fs_read(&DISK_FS, from, SIZE_MAX, &bytes);
    if (error == 0) {
        error = atomic_file_write(to, &bytes);
    }
    buffer_free(&bytes);
    return error;
}

/* With no `to`, it removes the files. */
static int copy_files(Memory *memory, const char *from, const char *to)
{
    Buffer files = {.memory = memory};
    Buffer source = {.memory = memory};
    Buffer target = {.memory = memory};
    int error = fs_list(&DISK_FS, from, &files);
    for (const char *file = buffer_string(&files); error == 0 && *file; file += strlen(file) + 1) {
        buffer_clear(&source);
        buffer_clear(&target);
        buffer_format(&source, "%s%s", from, file);
        buffer_format(&target, "%s%s", to ? to : "", file);
        if (source.failed || target.failed) {
            error = ENOMEM;
        } else if (file[0] != '.' && fs_is_file(&DISK_FS, source.bytes)) {
            error = to ? copy_file(memory, source.bytes, target.bytes) : disk_remove(source.bytes);
        }
    }
    buffer_free(&files);
    buffer_free(&source);
    buffer_free(&target);
    return error;
}

/* The copy takes its name only once it is whole, so a later run never mistakes a part for all. */
static int copy_folder(Memory *memory, const char *games, const char *from, const char *to)
{
    Buffer draft = {.memory = memory};
    buffer_format(&draft, "%s.tessera-%016" PRIx64 ".tmp/", games, os_clock_noise());
    int error = draft.failed ? ENOMEM : disk_create_private_folders_for(memory, draft.bytes);
    if (error == 0) {
        error = copy_files(memory, from, draft.bytes);
        error = error != 0 ? error : disk_rename(draft.bytes, to);
        if (error != 0) {
            copy_files(memory, draft.bytes, NULL);
            disk_remove(draft.bytes);
        }
    }
    buffer_free(&draft);
    return fs_is_folder(&DISK_FS, to) ? 0 : error; /* Another run may have come first. */
}

static void choose_folder(const char *games, const char *old, const char *id, Buffer *out,
                          Diagnostics *diagnostics)
{
    Buffer named = {.memory = out->memory};
    file_names_path(games, id, "", &named);
    int error = 0;
    if (!named.failed && !fs_is_folder(&DISK_FS, named.bytes) && fs_is_folder(&DISK_FS, old)) {
        error = copy_folder(out->memory, games, old, named.bytes);
    }
    if (error != 0) {
        diag_warning(diagnostics, (SourceLoc){0},
                     "can't copy the saves in '%s' to '%s': %s; they are used where they are", old,
                     named.bytes, strerror(error));
        buffer_add(out, old);
    } else {
        buffer_format(out, "%s/", buffer_string(&named));
    }
    out->failed |= named.failed;
    buffer_free(&named);
}

void slots_folder(const char *scene_path, const char *default_id, const char *id, Buffer *out,
                  Diagnostics *diagnostics)
{
    Buffer games = {.memory = out->memory};
    Buffer old = {.memory = out->memory};
    if (os_user_data_folder(&games)) {
        buffer_add(&games, "/tessera/");
        if (default_id) {
            file_names_path(buffer_string(&games), default_id, "", id ? &old : out);
            buffer_add(id ? &old : out, "/");
        } else {
            write_folder_by_place(buffer_string(&games), scene_path, id ? &old : out);
        }
    }
    out->failed |= games.failed || old.failed;
    if (id && games.length > 0 && !out->failed) {
        choose_folder(games.bytes, buffer_string(&old), id, out, diagnostics);
    }
    buffer_free(&games);
    buffer_free(&old);
}

void slots_path(const char *folder, const char *name, Buffer *out)
{
    ASSERT(slot_name_is_valid(name, strlen(name)));
    file_names_path(folder, name, SLOT_EXTENSION, out);
}

void slots_list(const char *folder, Buffer *names)
{
    Buffer all = {.memory = names->memory};
    file_names_list(folder, SLOT_EXTENSION, &all);
    names->failed |= all.failed;
    for (const char *name = buffer_string(&all); !all.failed && *name; name += strlen(name) + 1) {
        if (slot_name_is_valid(name, strlen(name))) {
            buffer_append(names, name, strlen(name) + 1);
        }
    }
    buffer_free(&all);
}
