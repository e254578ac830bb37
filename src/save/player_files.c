#include "save/player_files.h"

#include "base/encoding.h"
#include "os/atomic_file.h"
#include "os/disk.h"
#include "save/file_names.h"
#include "save/slots.h"

#include <errno.h>
#include <string.h>

/* No slot's name has it. */
static const char MARK = '@';

/* Or NULL. */
static char *find_damage(const DamagedFiles *damaged, const char *resource)
{
    for (size_t at = 0; at < damaged->length; at += strlen(damaged->bytes + at) + 1) {
        if (strcmp(damaged->bytes + at, resource) == 0) {
            return damaged->bytes + at;
        }
    }
    return NULL;
}

void player_files_note_damage(DamagedFiles *damaged, const char *resource)
{
    if (!find_damage(damaged, resource)) {
        buffer_append(damaged, resource, strlen(resource) + 1);
    }
}

static void write_path(const char *folder, const char *resource, Buffer *out)
{
    Buffer name = {.memory = out->memory};
    buffer_format(&name, "%c%s", MARK, resource);
    out->failed |= name.failed;
    if (!name.failed) {
        file_names_path(folder, name.bytes, SLOT_EXTENSION, out);
    }
    buffer_free(&name);
}

static bool read_file(const char *folder, const char *resource, PlayerData *data,
                      Diagnostics *diagnostics)
{
    Buffer path = {.memory = diagnostics->memory};
    Buffer text = {.memory = diagnostics->memory};
    write_path(folder, resource, &path);
    int error = path.failed ? ENOMEM : fs_read(&DISK_FS, path.bytes, SIZE_MAX, &text);
    encoding_to_utf8(&text);
    bool was_read = error == 0 && !text.failed;
    if (was_read) {
        was_read = player_data_read(data, resource, path.bytes, &text, diagnostics);
    } else {
        files_report_unreadable(&DISK_FS, buffer_string(&path), error != 0 ? error : ENOMEM,
                                (SourceLoc){0}, diagnostics);
    }
    buffer_free(&path);
    buffer_free(&text);
    return was_read;
}

void player_files_read(const char *folder, PlayerData *data, DamagedFiles *damaged,
                       Diagnostics *diagnostics)
{
    Buffer names = {.memory = diagnostics->memory};
    Buffer why = {.memory = diagnostics->memory};
    file_names_list(folder, SLOT_EXTENSION, &names);
    damaged->failed |= names.failed;
    for (const char *name = buffer_string(&names); !names.failed && *name;
         name += strlen(name) + 1) {
        const Diagnostics before = *diagnostics;
        if (name[0] != MARK || read_file(folder, name + 1, data, diagnostics)) {
            continue;
        }
        player_files_note_damage(damaged, name + 1);
        buffer_clear(&why);
        diag_take_error(diagnostics, &before, &why);
        diag_warning(diagnostics, (SourceLoc){0},
                     "%s\n  so the player's %s starts afresh; that file won't be written over",
                     buffer_string(&why), name + 1);
    }
    buffer_free(&names);
    buffer_free(&why);
}

/* These return an errno. */
static int move_aside(const char *path, Diagnostics *diagnostics)
{
    FileStatus status;
    if (fs_stat(&DISK_FS, path, &status) == ENOENT) {
        return 0;
    }
    Buffer aside = {.memory = diagnostics->memory};
    unsigned number = 0;
    do {
        buffer_clear(&aside);
        buffer_format(&aside, "%s.damaged-%u", path, ++number);
    } while (!aside.failed && fs_stat(&DISK_FS, aside.bytes, &status) == 0);
    int error = aside.failed ? ENOMEM : disk_rename(path, aside.bytes);
    if (error == 0) {
        diag_warning(diagnostics, (SourceLoc){0}, "what couldn't be used is kept as '%s'",
                     aside.bytes);
    }
    buffer_free(&aside);
    return error;
}

static int write_file(const char *path, const Buffer *text)
{
    disk_create_private_folders_for(text->memory, path); /* If it fails, the next says why. */
    return atomic_file_write(path, text);
}

bool player_files_write(const char *folder, const PlayerData *data, const char *resource,
                        DamagedFiles *damaged, Diagnostics *diagnostics)
{
    if (!*folder) {
        diag_warning(diagnostics, (SourceLoc){0}, "can't store the player's %s: %s", resource,
                     NO_FOLDER_FOR_SLOTS);
        return false;
    }
    Buffer path = {.memory = diagnostics->memory};
    Buffer text = {.memory = diagnostics->memory};
    write_path(folder, resource, &path);
    player_data_write(data, resource, &text);
    int error = path.failed || text.failed || damaged->failed ? ENOMEM : 0;
    char *damage = find_damage(damaged, resource);
    if (error == 0 && damage) {
        error = move_aside(path.bytes, diagnostics);
    }
    if (error == 0 && damage) {
        damage[0] = MARK; /* So that it is no resource's name. */
    }
    error = error != 0 ? error : write_file(path.bytes, &text);
    if (error != 0) {
        diag_warning(diagnostics, (SourceLoc){0}, "can't store the player's %s in '%s': %s",
                     resource, buffer_string(&path), strerror(error));
    }
    buffer_free(&path);
    buffer_free(&text);
    return error == 0;
}
