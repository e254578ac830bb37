#include "os/fs.h"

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
