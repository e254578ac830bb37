#define _XOPEN_SOURCE 700 /* NOLINT: only os asks for POSIX */

#include "os/disk.h"

#include "os/clock.h"
#include "os/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The size is only a guess: the file may be growing. */
static int read_to_end(int descriptor, size_t expected, size_t limit, Buffer *bytes)
{
    for (size_t room = expected + 1;; room = bytes->length + 1) {
        if (!buffer_reserve(bytes, bytes->capacity > bytes->length + 1 ? 1 : room)) {
            return ENOMEM;
        }
        ssize_t got =
            read(descriptor, bytes->bytes + bytes->length, bytes->capacity - bytes->length - 1);
        if (got == 0) {
            return 0;
        }
        if (got > 0) {
            bytes->length += (size_t)got;
            bytes->bytes[bytes->length] = '\0';
        } else if (errno != EINTR) {
            return errno;
        }
        if (bytes->length > limit) {
            return EFBIG;
        }
    }
}

static int read_open_file(int descriptor, size_t limit, Buffer *bytes)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0) {
        return errno;
    }
    if (!S_ISREG(status.st_mode)) {
        return S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    }
    if ((size_t)status.st_size > limit) {
        return EFBIG;
    }
    return read_to_end(descriptor, (size_t)status.st_size, limit, bytes);
}

static int read_file(const Fs *fs, const char *path, size_t limit, Buffer *bytes)
{
    (void)fs;
    /* Opening a named pipe would otherwise wait for a writer. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return errno;
    }
    int error = read_open_file(descriptor, limit, bytes);
    close(descriptor);
    return error;
}

/* A file may be dated centuries away, so this wraps. */
static int64_t nanoseconds_of(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * NANOSECONDS_A_SECOND + (uint64_t)time.tv_nsec);
}

static FileKind kind_of(mode_t mode)
{
    if (S_ISREG(mode)) {
        return FILE_KIND_REGULAR;
    }
    return S_ISDIR(mode) ? FILE_KIND_FOLDER : FILE_KIND_OTHER;
}

static int stat_file(const Fs *fs, const char *path, FileStatus *out)
{
    (void)fs;
    struct stat status;
    if (lstat(path, &status) != 0) {
        return errno;
    }
    bool is_link = S_ISLNK(status.st_mode);
    if (is_link && stat(path, &status) != 0) {
        return errno;
    }
    *out = (FileStatus){
        .kind = kind_of(status.st_mode),
        .is_link = is_link,
        .identity = {(uint64_t)status.st_dev, (uint64_t)status.st_ino},
        .size = (uint64_t)status.st_size,
        .modified = nanoseconds_of(status.st_mtim),
        .changed = nanoseconds_of(status.st_ctim),
    };
    return 0;
}

static int list_folder(const Fs *fs, const char *folder, Buffer *names)
{
    (void)fs;
    DIR *listing = opendir(folder);
    if (!listing) {
        return errno;
    }
    Buffer unsorted = {.memory = names->memory};
    errno = 0; /* Only it tells a failure from the end. */
    for (const struct dirent *entry; (entry = readdir(listing)); errno = 0) {
        buffer_append(&unsorted, entry->d_name, strlen(entry->d_name) + 1);
    }
    int error = errno;
    closedir(listing);
    error = error != 0 ? error : fs_sort_names(&unsorted, names);
    buffer_free(&unsorted);
    return error;
}

const Fs DISK_FS = {.read = read_file, .stat = stat_file, .list = list_folder, .is_on_disk = true};

int disk_real_path(const char *path, Buffer *out)
{
    char resolved[PATH_MAX];
    if (!realpath(path, resolved)) {
        return errno;
    }
    buffer_add(out, resolved);
    return out->failed ? ENOMEM : 0;
}

int disk_create_folder(const char *path, bool is_private)
{
    return mkdir(path, is_private ? 0700 : 0777) == 0 ? 0 : errno;
}

FILE *disk_create_file(const char *path, bool is_program)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_program ? 0777 : 0666);
    return descriptor < 0 ? NULL : fdopen(descriptor, "wb");
}

int disk_sync(FILE *stream)
{
    return fflush(stream) == 0 && fsync(fileno(stream)) == 0 ? 0 : errno;
}

/* Some file systems can't, and the file is whole either way. */
static void sync_folder_of(const char *path)
{
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s.", (int)path_folder_length(path), path);
    int folder = open(name, O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

int disk_replace(const char *from, const char *to)
{
    int error = disk_rename(from, to);
    if (error == 0) {
        sync_folder_of(to);
    }
    return error;
}

int disk_remove(const char *path)
{
    return remove(path) == 0 ? 0 : errno;
}

bool disk_has(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

bool disk_is_read_only(const char *path)
{
    return access(path, W_OK) != 0 && errno == EACCES;
}
