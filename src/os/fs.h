/* A file system to read from. Every read of a scene's files goes through one, so a scene needn't be
 * on the disk. An implementation is a struct that starts with an Fs. */
#ifndef OS_FS_H
#define OS_FS_H

#include "base/buffer.h"

typedef enum FileKind {
    FILE_KIND_REGULAR,
    FILE_KIND_FOLDER,
    FILE_KIND_OTHER,
} FileKind;

/* Equal for all the paths and links that lead to one file. */
typedef struct FileIdentity {
    uint64_t volume;
    uint64_t number;
} FileIdentity;

/* Of the file that a symbolic link leads to, except for `is_link`. */
typedef struct FileStatus {
    FileKind kind;
    bool is_link;
    FileIdentity identity;
    uint64_t size;
    int64_t modified; /* As os_clock_date counts. A program may set it to anything. */
    int64_t changed;  /* When the file was last written, replaced or given other permissions. */
} FileStatus;

typedef struct Fs Fs;

/* Each returns an errno. */
struct Fs {
    /* Appends a whole file: EFBIG past `limit`, EISDIR for a folder, EINVAL for FILE_KIND_OTHER. */
    int (*read)(const Fs *fs, const char *path, size_t limit, Buffer *bytes);
    int (*stat)(const Fs *fs, const char *path, FileStatus *status);
    /* Appends the names but "." and "..", in byte order, each followed by a NUL. */
    int (*list)(const Fs *fs, const char *folder, Buffer *names);
    bool is_on_disk; /* So the system can tell of changes. */
};

static inline int fs_read(const Fs *fs, const char *path, size_t limit, Buffer *bytes)
{
    return fs->read(fs, path, limit, bytes);
}

static inline int fs_stat(const Fs *fs, const char *path, FileStatus *status)
{
    return fs->stat(fs, path, status);
}

static inline int fs_list(const Fs *fs, const char *folder, Buffer *names)
{
    return fs->list(fs, folder, names);
}

static inline bool fs_same_identity(FileIdentity a, FileIdentity b)
{
    return a.volume == b.volume && a.number == b.number;
}

/* For a `list` whose source has them in any order, and may have "." and "..". Returns an errno. */
int fs_sort_names(const Buffer *unsorted, Buffer *names);

bool fs_is_file(const Fs *fs, const char *path);
bool fs_is_folder(const Fs *fs, const char *path);

/* False unless both exist. */
bool fs_same_file(const Fs *fs, const char *a, const char *b);

#endif
