#include "runtime/host/files.h"

#include "base/hash.h"
#include "os/path.h"
#include "runtime/runtime.h"

#include <errno.h>
#include <string.h>

typedef bool (*HostReader)(void *user, const char *path, tess_writer write, void *sink);

typedef struct Sink {
    Buffer *bytes;
    size_t limit;
    bool is_too_large;
} Sink;

static tess_world *world_of(const Fs *fs)
{
    return ((const HostFiles *)fs)->world;
}

/* An archive has one name for each file. */
static const char *plain_path(const Fs *fs, const char *path, Buffer *plain)
{
    *plain = (Buffer){.memory = &world_of(fs)->memory};
    path_beside(fs, plain, "", path);
    if (!plain->failed && plain->length > path_root_length(plain->bytes) &&
        path_is_separator(plain->bytes[plain->length - 1])) {
        plain->bytes[--plain->length] = '\0';
    }
    return plain->failed ? NULL : plain->bytes;
}

static int stat_file(const Fs *fs, const char *path, FileStatus *status)
{
    const tess_world *world = world_of(fs);
    Buffer plain;
    tess_file_info info = {0};
    int error = ENOMEM;
    if (plain_path(fs, path, &plain)) {
        OsLocale *ours = os_locale_use(world->host_locale);
        error = world->options.find_file(world->options.user, plain.bytes, &info) ? 0 : ENOENT;
        os_locale_use(ours);
    }
    if (error == 0) {
        /* As a time it is long past, so the file is known to have settled. */
        int64_t changed = (int64_t)(hash_word(0, info.version) >> 8);
        *status = (FileStatus){.kind = info.is_folder ? FILE_KIND_FOLDER : FILE_KIND_REGULAR,
                               .identity = {.number = hash_string(0, plain.bytes)},
                               .size = info.size,
                               .modified = changed,
                               .changed = changed};
    }
    buffer_free(&plain);
    return error;
}

static int call_reader(const Fs *fs, HostReader reader, const char *path, tess_writer write,
                       Sink *sink)
{
    const tess_world *world = world_of(fs);
    Buffer plain;
    int error = ENOMEM;
    if (plain_path(fs, path, &plain)) {
        OsLocale *ours = os_locale_use(world->host_locale);
        error = reader(world->options.user, plain.bytes, write, sink) ? 0 : ENOENT;
        os_locale_use(ours);
    }
    buffer_free(&plain);
    if (sink->is_too_large) {
        return EFBIG;
    }
    return sink->bytes->failed ? ENOMEM : error;
}

static bool take_bytes(void *user, const char *bytes, size_t length)
{
    Sink *sink = user;
    sink->is_too_large |= length > sink->limit;
    if (!sink->is_too_large && length > 0) {
        sink->limit -= length;
        buffer_append(sink->bytes, bytes, length);
    }
    return !sink->is_too_large && !sink->bytes->failed;
}

static int read_file(const Fs *fs, const char *path, size_t limit, Buffer *bytes)
{
    if (fs_is_folder(fs, path)) {
        return EISDIR;
    }
    buffer_reserve(bytes, 0);
    return call_reader(fs, world_of(fs)->options.read_file, path, take_bytes,
                       &(Sink){.bytes = bytes, .limit = limit});
}

static bool take_name(void *user, const char *name, size_t length)
{
    Buffer *names = ((Sink *)user)->bytes;
    if (length > 0 && !memchr(name, '\0', length)) {
        buffer_append(names, name, length);
        buffer_append(names, "", 1);
    }
    return !names->failed;
}

static int list_folder(const Fs *fs, const char *folder, Buffer *names)
{
    Buffer unsorted = {.memory = names->memory};
    int error = call_reader(fs, world_of(fs)->options.list_folder, folder, take_name,
                            &(Sink){.bytes = &unsorted});
    error = error != 0 ? error : fs_sort_names(&unsorted, names);
    buffer_free(&unsorted);
    return error;
}

HostFiles host_files_of(tess_world *world)
{
    return (HostFiles){{.read = read_file, .stat = stat_file, .list = list_folder}, world};
}
