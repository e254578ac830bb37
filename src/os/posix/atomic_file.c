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

enum {
    MOST_LINKS = 40 /* As many as Linux follows. */
};

static bool is_writable(int descriptor)
{
    int flags = fcntl(descriptor, F_GETFL);
    return flags >= 0 && (flags & O_ACCMODE) != O_RDONLY;
}

static int descriptor_named_by(const char *path)
{
    static const char *const streams[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < sizeof streams / sizeof *streams; i++) {
        if (strcmp(path, streams[i]) == 0) {
            return (int)i;
        }
    }
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        size_t length = strlen(folders[i]);
        if (strncmp(path, folders[i], length) == 0) {
            char *end;
            long number = strtol(path + length, &end, 10);
            return end > path + length && *end == '\0' && number >= 0 && number <= INT_MAX
                       ? (int)number
                       : -1;
        }
    }
    return -1;
}

/* Follows symbolic links one at a time. `realpath` would go on through the descriptor's own. */
static int descriptor_linked_by(const char *path)
{
    char current[PATH_MAX];
    char target[PATH_MAX];
    snprintf(current, sizeof current, "%s", path);
    for (int links = 0; links < MOST_LINKS; links++) {
        int named = descriptor_named_by(current);
        ssize_t length = named < 0 ? readlink(current, target, sizeof target) : 0;
        if (length <= 0) {
            return named;
        }
        size_t kept = target[0] == '/' ? 0 : path_folder_length(current);
        if (kept + (size_t)length >= sizeof current) {
            return -1;
        }
        memcpy(current + kept, target, (size_t)length);
        current[kept + (size_t)length] = '\0';
    }
    return -1;
}

/* The process's own descriptor that the path stands for, or -1. To open such a path would lose the
 * descriptor's place in the file, and the `>>` that the user asked for. */
static int given_descriptor(const char *path)
{
    int named = descriptor_linked_by(path);
    struct stat file;
    if (named >= 0 || stat(path, &file) != 0) {
        return named;
    }
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        struct stat stream;
        if (is_writable(descriptor) && fstat(descriptor, &stream) == 0 &&
            stream.st_dev == file.st_dev && stream.st_ino == file.st_ino) {
            return descriptor;
        }
    }
    return -1;
}

bool atomic_file_is_given(const char *path)
{
    return given_descriptor(path) >= 0;
}

/* Its number is above the standard ones: if one of those is closed, what is printed mustn't land in
 * this file. */
static FILE *stream_on_copy_of(int descriptor)
{
    int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    FILE *stream = copy >= 0 ? fdopen(copy, "wb") : NULL;
    if (!stream && copy >= 0) {
        int error = errno;
        close(copy);
        errno = error;
    }
    return stream;
}

/* Takes the descriptor over. It may be the -1 of a failed `open`. */
static FILE *stream_on(int descriptor)
{
    if (descriptor < 0) {
        return NULL;
    }
    FILE *stream = stream_on_copy_of(descriptor);
    int error = errno;
    close(descriptor);
    errno = error;
    return stream;
}

FILE *atomic_file_open_in_place(const char *path)
{
    int given = given_descriptor(path);
    if (given < 0) {
        return stream_on(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    }
    if (!is_writable(given)) {
        errno = EBADF;
        return NULL;
    }
    fflush(stdout); /* What was printed before comes before. */
    return stream_on_copy_of(given);
}

/* mkstemp would ignore the umask, so names are tried in turn. A leading dot hides it from
 * `include`. */
static int create_temporary(AtomicFile *file)
{
    for (unsigned attempt = 0;; attempt++) {
        int length =
            snprintf(file->temporary, sizeof file->temporary, "%.*s.tessera-%ld-%u.tmp",
                     (int)path_folder_length(file->path), file->path, (long)getpid(), attempt);
        if (length >= ATOMIC_FILE_PATH_SIZE) {
            errno = ENAMETOOLONG;
            return -1;
        }
        int descriptor = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 || errno != EEXIST) {
            return descriptor;
        }
    }
}

/* `old` is NULL for a new file. Returns an errno. */
static int open_beside(AtomicFile *file, const char *path, const struct stat *old)
{
    /* Renaming over a symbolic link would replace the link, not what it leads to. */
    char resolved[PATH_MAX];
    const char *target = old && realpath(path, resolved) ? resolved : path;
    if (snprintf(file->path, sizeof file->path, "%s", target) >= ATOMIC_FILE_PATH_SIZE) {
        return ENAMETOOLONG;
    }
    int descriptor = create_temporary(file);
    if (descriptor < 0) {
        return errno;
    }
    if (old) {
        (void)fchmod(descriptor, old->st_mode & 0777);
    }
    file->stream = stream_on(descriptor);
    if (!file->stream) {
        int error = errno;
        unlink(file->temporary);
        return error;
    }
    return 0;
}

int atomic_file_open(AtomicFile *file, const char *path)
{
    file->stream = NULL;
    file->temporary[0] = '\0';
    struct stat status;
    bool exists = stat(path, &status) == 0;
    bool is_dangling_link = !exists && lstat(path, &status) == 0;
    if (is_dangling_link || (exists && !S_ISREG(status.st_mode)) || atomic_file_is_given(path)) {
        file->stream = atomic_file_open_in_place(path);
        return file->stream ? 0 : errno;
    }
    return open_beside(file, path, exists ? &status : NULL);
}
