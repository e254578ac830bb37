#include "os/fs.h"
#include "base/bytes.h"

#include <errno.h>
#include <string.h>

int fs_sort_names(const Buffer *unsorted, Buffer *names)
{
    ARRAY(const char *) found = {0};
    for (const char *name = buffer_string(unsorted); *name; name += strlen(name) + 1) {
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0) {
            names->failed |= !ARRAY_PUSH(names->memory, found, name);
        }
    }
    bytes_sort_strings(found.items, found.count);
    for (uint32_t i = 0; i < found.count; i++) {
        buffer_append(names, found.items[i], strlen(found.items[i]) + 1);
    }
    mem_free(found.items);
    return unsorted->failed || names->failed ? ENOMEM : 0;
}

bool fs_is_file(const Fs *fs, const char *path)
{
    FileStatus status;
    return fs_stat(fs, path, &status) == 0 && status.kind == FILE_KIND_REGULAR;
}

bool fs_is_folder(const Fs *fs, const char *path)
{
    FileStatus status;
    return fs_stat(fs, path, &status) == 0 && status.kind == FILE_KIND_FOLDER;
}

bool fs_same_file(const Fs *fs, const char *a, const char *b)
{
    FileStatus first;
    FileStatus second;
    if (fs_stat(fs, a, &first) != 0 || fs_stat(fs, b, &second) != 0) {
        return false;
    }
    return fs_same_identity(first.identity, second.identity);
}
