#include "os/disk.h"

#include "os/path.h"

#include <errno.h>

FILE *disk_open_to_read(const char *path)
{
    return fopen(path, "rb");
}

int disk_rename(const char *from, const char *to)
{
    return rename(from, to) == 0 ? 0 : errno;
}

static int create_folders_for(Memory *memory, const char *path, bool is_private)
{
    char *copy = mem_string(memory, path);
    if (!copy) {
        return ENOMEM;
    }
    int error = 0;
    for (char *at = copy + path_root_length(copy); *at && (error == 0 || error == EEXIST); at++) {
        if (path_is_separator(*at)) {
            *at = '\0';
            error = fs_is_folder(&DISK_FS, copy) ? 0 : disk_create_folder(copy, is_private);
            *at = '/';
        }
    }
    mem_free(copy);
    return error == EEXIST ? 0 : error;
}

int disk_create_folders_for(Memory *memory, const char *path)
{
    return create_folders_for(memory, path, false);
}

int disk_create_private_folders_for(Memory *memory, const char *path)
{
    return create_folders_for(memory, path, true);
}
