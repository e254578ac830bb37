#include "folders.h"

#include <errno.h>
#include <string.h>

Buffer folders_buffer(void)
{
    static Memory memory;
    return (Buffer){.memory = &memory};
}

const char *folders_join(Buffer *path, const char *folder, const char *name)
{
    buffer_clear(path);
    buffer_format(path, "%s%s%s", folder, folder[0] && name[0] ? "/" : "", name);
    return path->failed ? "" : buffer_string(path);
}

bool folders_check(int error, const char *verb, const char *path)
{
    if (error != 0) {
        fprintf(stderr, "error: can't %s '%s': %s\n", verb, path, strerror(error));
    }
    return error == 0;
}

static bool walk(const char *top, const char *folder, FolderVisitor visit, void *user)
{
    Buffer path = folders_buffer();
    Buffer names = folders_buffer();
    Buffer name = folders_buffer();
    int error = fs_list(&DISK_FS, folders_join(&path, top, folder), &names);
    bool goes_on = folders_check(error, "read", buffer_string(&path));
    for (const char *at = buffer_string(&names); goes_on && *at; at += strlen(at) + 1) {
        if (at[0] != '.') {
            const char *inner = folders_join(&name, folder, at);
            bool is_folder = fs_is_folder(&DISK_FS, folders_join(&path, top, inner));
            goes_on =
                visit(user, inner, is_folder) && (!is_folder || walk(top, inner, visit, user));
        }
    }
    buffer_free(&path);
    buffer_free(&names);
    buffer_free(&name);
    return goes_on;
}

bool folders_walk(const char *folder, FolderVisitor visit, void *user)
{
    return walk(folder, "", visit, user);
}

bool folders_read_file(const char *path, Buffer *bytes)
{
    buffer_clear(bytes);
    return folders_check(fs_read(&DISK_FS, path, PTRDIFF_MAX, bytes), "read", path);
}

bool folders_write_file(const char *path, const Buffer *bytes, bool is_program)
{
    int error = bytes->failed ? ENOMEM : disk_create_folders_for(bytes->memory, path);
    FILE *file = error == 0 ? disk_create_file(path, is_program) : NULL;
    if (!file) {
        return folders_check(error != 0 ? error : errno, "write", path);
    }
    if (fwrite(buffer_string(bytes), 1, bytes->length, file) != bytes->length) {
        error = errno;
    }
    if (fclose(file) != 0 && error == 0) {
        error = errno;
    }
    if (error != 0) {
        disk_remove(path);
    }
    return folders_check(error, "write", path);
}

void folders_empty(const char *folder)
{
    Buffer path = folders_buffer();
    Buffer names = folders_buffer();
    fs_list(&DISK_FS, folder, &names);
    for (const char *at = buffer_string(&names); *at; at += strlen(at) + 1) {
        /* A link goes at the first try, so what it leads to is never entered. */
        if (disk_remove(folders_join(&path, folder, at)) == ENOTEMPTY) {
            folders_empty(buffer_string(&path));
            disk_remove(buffer_string(&path));
        }
    }
    buffer_free(&path);
    buffer_free(&names);
}
