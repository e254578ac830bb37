#include "os/atomic_file.h"

#include "os/disk.h"
#include "os/path.h"

#include <errno.h>
#include <io.h>
#include <string.h>
#include <windows.h>

/* Windows has no names for these, so they go by the ones that they have elsewhere. */
static FILE *given_stream(const char *path)
{
    if (strcmp(path, "/dev/stdout") == 0) {
        return stdout;
    }
    return strcmp(path, "/dev/stderr") == 0 ? stderr : NULL;
}

bool atomic_file_is_given(const char *path)
{
    return given_stream(path) != NULL;
}

FILE *atomic_file_open_in_place(const char *path)
{
    FILE *given = given_stream(path);
    if (!given) {
        return fopen(path, "wb");
    }
    fflush(stdout); /* What was printed before comes before. */
    int copy = _dup(_fileno(given));
    return copy < 0 ? NULL : _fdopen(copy, "wb");
}

/* A leading dot hides it from `include`. */
static int create_temporary(AtomicFile *file)
{
    for (unsigned attempt = 0;; attempt++) {
        int length = snprintf(file->temporary, sizeof file->temporary, "%.*s.tessera-%lu-%u.tmp",
                              (int)path_folder_length(file->path), file->path,
                              GetCurrentProcessId(), attempt);
        if (length >= ATOMIC_FILE_PATH_SIZE) {
            return ENAMETOOLONG;
        }
        file->stream = disk_create_file(file->temporary, false);
        if (file->stream || errno != EEXIST) {
            return file->stream ? 0 : errno;
        }
    }
}

int atomic_file_open(AtomicFile *file, const char *path)
{
    file->stream = NULL;
    file->temporary[0] = '\0';
    FileStatus status = {.kind = FILE_KIND_REGULAR};
    fs_stat(&DISK_FS, path, &status);
    if (status.kind == FILE_KIND_FOLDER) {
        return EISDIR;
    }
    if (status.kind == FILE_KIND_OTHER || atomic_file_is_given(path)) {
        file->stream = atomic_file_open_in_place(path);
        return file->stream ? 0 : errno;
    }
    if (snprintf(file->path, sizeof file->path, "%s", path) >= ATOMIC_FILE_PATH_SIZE) {
        return ENAMETOOLONG;
    }
    return create_temporary(file);
}
