#define _XOPEN_SOURCE 700 /* NOLINT: only os asks for POSIX */

#include "os/atomic_file.h"

#include "os/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* mkstemp would ignore the umask, so names are tried in turn. A leading dot hides it from
 * `include`. */
static int create_temporary(AtomicFile *file)
{
    const char *path = buffer_string(&file->path);
    for (unsigned attempt = 0;; attempt++) {
        buffer_clear(&file->temporary);
        buffer_format(&file->temporary, "%.*s.tessera-%ld-%u.tmp", (int)path_folder_length(path),
                      path, (long)getpid(), attempt);
        if (file->path.failed || file->temporary.failed) {
            errno = ENOMEM;
            return -1;
        }
        int descriptor = open(file->temporary.bytes, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 || errno != EEXIST) {
            return descriptor;
        }
    }
}

static void release(AtomicFile *file)
{
    buffer_free(&file->path);
    buffer_free(&file->temporary);
}

int atomic_file_open(AtomicFile *file, Memory *memory, const char *path)
{
    *file = (AtomicFile){.path = {.memory = memory}, .temporary = {.memory = memory}};
    struct stat status;
    bool exists = stat(path, &status) == 0;
    /* Renaming over a symbolic link would replace the link, not what it leads to. */
    char resolved[PATH_MAX];
    buffer_add(&file->path, exists && realpath(path, resolved) ? resolved : path);
    bool special = exists && !S_ISREG(status.st_mode);
    int descriptor = special ? open(path, O_WRONLY | O_CLOEXEC) : create_temporary(file);
    if (descriptor >= 0) {
        if (exists && !special) {
            (void)fchmod(descriptor, status.st_mode & 0777);
        }
        file->stream = fdopen(descriptor, "wb");
    }
    if (file->stream) {
        return 0;
    }
    int error = errno;
    if (descriptor >= 0) {
        close(descriptor);
        unlink(buffer_string(&file->temporary));
    }
    release(file);
    return error;
}

/* Makes the rename itself last. Some file systems can't, and the file is whole either way. */
static void sync_folder(AtomicFile *file)
{
    size_t length = path_folder_length(file->path.bytes);
    file->path.bytes[length] = '\0';
    int folder = open(length > 0 ? file->path.bytes : ".", O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

/* Returns an errno. */
static int close_stream(FILE *stream, bool syncs)
{
    int error = 0;
    if (ferror(stream)) {
        error = errno != 0 ? errno : EIO;
    } else if (syncs && (fflush(stream) != 0 || fsync(fileno(stream)) != 0)) {
        error = errno;
    }
    if (fclose(stream) != 0 && error == 0) {
        error = errno;
    }
    return error;
}

static int put_in_place(AtomicFile *file)
{
    if (rename(file->temporary.bytes, file->path.bytes) != 0) {
        return errno;
    }
    sync_folder(file);
    return 0;
}

int atomic_file_close(AtomicFile *file, bool keep)
{
    ASSERT(file->stream);
    bool has_temporary = file->temporary.length > 0;
    int error = close_stream(file->stream, has_temporary && keep);
    if (has_temporary && keep && error == 0) {
        error = put_in_place(file);
    }
    if (has_temporary && (!keep || error != 0)) {
        unlink(file->temporary.bytes);
    }
    release(file);
    return error;
}
