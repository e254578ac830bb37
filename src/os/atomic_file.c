#include "os/atomic_file.h"

#include "os/disk.h"

#include <errno.h>

/* Returns an errno. */
static int close_stream(FILE *stream, bool syncs)
{
    int error = 0;
    if (ferror(stream)) {
        error = errno != 0 ? errno : EIO;
    } else if (syncs) {
        error = disk_sync(stream);
    }
    if (fclose(stream) != 0 && error == 0) {
        error = errno;
    }
    return error;
}

int atomic_file_close(AtomicFile *file, bool keep)
{
    bool has_temporary = file->temporary[0] != '\0';
    int error = close_stream(file->stream, has_temporary && keep);
    if (has_temporary && keep && error == 0) {
        error = disk_replace(file->temporary, file->path);
    }
    if (has_temporary && (!keep || error != 0)) {
        disk_remove(file->temporary);
    }
    file->stream = NULL;
    return error;
}

int atomic_file_write(const char *path, const Buffer *bytes)
{
    AtomicFile file;
    int error = atomic_file_open(&file, path);
    if (error != 0) {
        return error;
    }
    fwrite(buffer_string(bytes), 1, bytes->length, file.stream);
    return atomic_file_close(&file, true);
}
