/* The program's manifest makes UTF-8 its code page, so the narrow functions take any name. */
#include "os/disk.h"

#include "os/path.h"
#include "os/windows/errors.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_READ = 1 << 30,
    LONGEST_PATH = 4096,
    MOST_TRIES = 20,
    RETRY_MILLISECONDS = 25,
};

/* Folders too. While it is open, an editor can still save the file, in any way. */
static HANDLE open_shared(const char *path, DWORD access)
{
    return CreateFileA(path, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                       OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

/* Windows counts tenths of microseconds from 1601. A file may be dated centuries away, so this
 * wraps. */
static int64_t nanoseconds_of(LARGE_INTEGER time)
{
    return (int64_t)(((uint64_t)time.QuadPart - UINT64_C(116444736000000000)) * 100);
}

static int stat_open_file(HANDLE file, FileStatus *out)
{
    BY_HANDLE_FILE_INFORMATION facts;
    FILE_BASIC_INFO times;
    if (GetFileType(file) != FILE_TYPE_DISK) {
        *out = (FileStatus){.kind = FILE_KIND_OTHER};
        return 0;
    }
    if (!GetFileInformationByHandle(file, &facts) ||
        !GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times)) {
        return last_errno();
    }
    *out = (FileStatus){
        .kind = facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_KIND_FOLDER
                                                                  : FILE_KIND_REGULAR,
        .identity = {facts.dwVolumeSerialNumber,
                     (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow},
        .size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow,
        .modified = nanoseconds_of(times.LastWriteTime),
        .changed = nanoseconds_of(times.ChangeTime),
    };
    return 0;
}

/* Windows takes ".." off a path before it follows any link, so none counts as one. */
static int stat_file(const Fs *fs, const char *path, FileStatus *out)
{
    (void)fs;
    HANDLE file = open_shared(path, FILE_READ_ATTRIBUTES);
    if (file == INVALID_HANDLE_VALUE) {
        return last_errno();
    }
    int error = stat_open_file(file, out);
    CloseHandle(file);
    return error;
}

static int read_open_file(HANDLE file, size_t limit, Buffer *bytes)
{
    FileStatus status;
    int error = stat_open_file(file, &status);
    if (error != 0) {
        return error;
    }
    if (status.kind != FILE_KIND_REGULAR) {
        return status.kind == FILE_KIND_FOLDER ? EISDIR : EINVAL;
    }
    if (status.size > limit) {
        return EFBIG;
    }
    /* The size is only a guess: the file may be growing. */
    for (size_t wanted = status.size + 1; bytes->length <= limit; wanted = 1) {
        if (!buffer_reserve(bytes, wanted)) {
            return ENOMEM;
        }
        size_t room = bytes->capacity - bytes->length - 1;
        DWORD got;
        if (!ReadFile(file, bytes->bytes + bytes->length,
                      room < LONGEST_READ ? (DWORD)room : LONGEST_READ, &got, NULL)) {
            return last_errno();
        }
        bytes->length += got;
        bytes->bytes[bytes->length] = '\0';
        if (got == 0) {
            return 0;
        }
    }
    return EFBIG;
}

static int read_file(const Fs *fs, const char *path, size_t limit, Buffer *bytes)
{
    (void)fs;
    HANDLE file = open_shared(path, GENERIC_READ);
    if (file == INVALID_HANDLE_VALUE) {
        return last_errno();
    }
    int error = read_open_file(file, limit, bytes);
    CloseHandle(file);
    return error;
}

static int list_folder(const Fs *fs, const char *folder, Buffer *names)
{
    (void)fs;
    char pattern[LONGEST_PATH];
    if (snprintf(pattern, sizeof pattern, "%s/*", folder) >= LONGEST_PATH) {
        return ENAMETOOLONG;
    }
    WIN32_FIND_DATAA entry;
    HANDLE search = FindFirstFileA(pattern, &entry);
    if (search == INVALID_HANDLE_VALUE) {
        return last_errno();
    }
    Buffer unsorted = {.memory = names->memory};
    do {
        buffer_append(&unsorted, entry.cFileName, strlen(entry.cFileName) + 1);
    } while (FindNextFileA(search, &entry));
    FindClose(search);
    int error = fs_sort_names(&unsorted, names);
    buffer_free(&unsorted);
    return error;
}

const Fs DISK_FS = {.read = read_file, .stat = stat_file, .list = list_folder, .is_on_disk = true};

int disk_real_path(const char *path, Buffer *out)
{
    static const char local[] = "//?/";
    static const char remote[] = "//?/UNC/";
    HANDLE file = open_shared(path, FILE_READ_ATTRIBUTES);
    if (file == INVALID_HANDLE_VALUE) {
        return last_errno();
    }
    char resolved[LONGEST_PATH];
    DWORD length = GetFinalPathNameByHandleA(file, resolved, sizeof resolved, 0);
    int error = length == 0 ? last_errno() : 0;
    CloseHandle(file);
    if (error != 0 || length >= sizeof resolved) {
        return error != 0 ? error : ENAMETOOLONG;
    }
    path_use_slashes(resolved);
    if (strncmp(resolved, remote, strlen(remote)) == 0) {
        buffer_format(out, "//%s", resolved + strlen(remote));
    } else {
        buffer_add(out, resolved + strlen(local));
    }
    return out->failed ? ENOMEM : 0;
}

/* A user's folders pass their privacy on. */
int disk_create_folder(const char *path, bool is_private)
{
    (void)is_private;
    return CreateDirectoryA(path, NULL) ? 0 : last_errno();
}

FILE *disk_create_file(const char *path, bool is_program)
{
    (void)is_program;
    int descriptor = _open(path, O_WRONLY | O_CREAT | O_EXCL | O_BINARY, 0600);
    return descriptor < 0 ? NULL : _fdopen(descriptor, "wb");
}

int disk_sync(FILE *stream)
{
    return fflush(stream) == 0 && _commit(_fileno(stream)) == 0 ? 0 : errno;
}

/* A virus scanner or an indexer may have either file open for a moment, which blocks the move. */
int disk_replace(const char *from, const char *to)
{
    for (int tries = 1;; tries++) {
        if (MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) {
            return 0;
        }
        int error = last_errno();
        if (error != EACCES || tries == MOST_TRIES) {
            return error;
        }
        Sleep(RETRY_MILLISECONDS);
    }
}

int disk_remove(const char *path)
{
    bool is_removed = fs_is_folder(&DISK_FS, path) ? RemoveDirectoryA(path) : DeleteFileA(path);
    if (!is_removed) {
        return last_errno();
    }
    return disk_has(path) ? EACCES : 0; /* On a read-only disk, wine reports success. */
}

bool disk_has(const char *path)
{
    return GetFileAttributesA(path) != INVALID_FILE_ATTRIBUTES;
}

bool disk_is_read_only(const char *path)
{
    return disk_has(path) && (GetFileAttributesA(path) & FILE_ATTRIBUTE_READONLY);
}
