#include "scene/files/file_set.h"

#include "base/encoding.h"
#include "base/hash.h"
#include "os/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static int read_to_end(int descriptor, size_t expected, size_t limit, Buffer *bytes)
{
    for (size_t room = expected + 1;; room = bytes->length + 1) {
        if (!buffer_reserve(bytes, bytes->capacity > bytes->length + 1 ? 1 : room)) {
            return ENOMEM;
        }
        ssize_t got =
            read(descriptor, bytes->bytes + bytes->length, bytes->capacity - bytes->length - 1);
        if (got < 0 && errno != EINTR) {
            return errno;
        }
        bytes->length += got > 0 ? (size_t)got : 0;
        bytes->bytes[bytes->length] = '\0';
        if (got == 0 || bytes->length > limit) {
            return got == 0 ? 0 : EFBIG;
        }
    }
}

int file_read_bytes(const char *path, size_t limit, Buffer *bytes)
{
    /* Opening a named pipe would otherwise wait for a writer. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return errno;
    }
    struct stat status;
    int error = fstat(descriptor, &status) != 0  ? errno
                : S_ISDIR(status.st_mode)        ? EISDIR
                : !S_ISREG(status.st_mode)       ? EINVAL
                : (size_t)status.st_size > limit ? EFBIG
                                                 : 0;
    error = error ? error : read_to_end(descriptor, (size_t)status.st_size, limit, bytes);
    close(descriptor);
    return error;
}

static int is_visible(const struct dirent *entry)
{
    const char *name = entry->d_name;
    return name[0] != '.' && name[0] != '#' && name[strlen(name) - 1] != '~';
}

static int compare_names(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

int files_list(const char *folder, Buffer *names)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, compare_names);
    if (count < 0) {
        return errno;
    }
    Buffer path = {.memory = names->memory};
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        buffer_clear(&path);
        buffer_format(&path, "%s/%s", folder, name);
        names->failed |= path.failed;
        if (path_has_extension(name, ".yaml") || path_has_extension(name, ".yml") ||
            path_is_folder(buffer_string(&path))) {
            buffer_append(names, name, strlen(name) + 1);
        }
        free(entries[i]);
    }
    free(entries);
    buffer_free(&path);
    return names->failed ? ENOMEM : 0;
}

static uint64_t fingerprint_of(const Buffer *bytes, int error)
{
    if (error != 0 || bytes->length == 0) {
        return error != 0 ? FINGERPRINT_MISSING : FINGERPRINT_EMPTY;
    }
    return hash_many_bytes(bytes->bytes, bytes->length) | 2;
}

static uint64_t fingerprint_of_asset(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return FINGERPRINT_MISSING;
    }
    uint64_t time = hash_word((uint64_t)status.st_ctim.tv_sec, (uint64_t)status.st_ctim.tv_nsec);
    return status.st_size == 0 ? FINGERPRINT_EMPTY : hash_word(time, (uint64_t)status.st_size) | 2;
}

uint64_t dependency_probe(Memory *memory, const char *path, DependencyKind kind)
{
    if (kind == DEPENDENCY_ASSET) {
        return fingerprint_of_asset(path);
    }
    Buffer bytes = {.memory = memory};
    int error = kind == DEPENDENCY_TEXT ? file_read_bytes(path, MAX_FILE_BYTES, &bytes)
                                        : files_list(path, &bytes);
    uint64_t fingerprint = fingerprint_of(&bytes, error);
    buffer_free(&bytes);
    return fingerprint;
}

static void release_file(SceneFile *file)
{
    if (file && --file->references == 0) {
        arena_free(&file->arena);
        mem_free((char *)file->source.path);
        mem_free((char *)file->source.text);
        mem_free(file);
    }
}

void files_free(FileSet *files)
{
    for (uint32_t i = 0; i < files->dependencies.count; i++) {
        mem_free(files->dependencies.items[i].path);
        release_file(files->dependencies.items[i].file);
    }
    mem_free(files->dependencies.items);
    idmap_free(&files->positions);
    *files = (FileSet){.memory = files->memory};
}

static uint64_t key_of(const char *path, DependencyKind kind)
{
    return hash_string(kind, path) | 1;
}

static Dependency *find(const FileSet *files, const char *path, DependencyKind kind)
{
    uint32_t position = files ? idmap_get(&files->positions, key_of(path, kind)) : 0;
    Dependency *found = position > 0 ? &files->dependencies.items[position - 1] : NULL;
    return found && strcmp(found->path, path) == 0 ? found : NULL;
}

static Dependency *add(FileSet *files, const char *path, DependencyKind kind)
{
    uint32_t position = files->dependencies.count + 1;
    char *copy = mem_string(files->memory, path);
    if (!copy || !ARRAY_RESERVE(files->memory, files->dependencies, position) ||
        !idmap_put(&files->positions, files->memory, key_of(path, kind), position)) {
        mem_free(copy);
        return NULL;
    }
    Dependency *dependency = &files->dependencies.items[files->dependencies.count++];
    *dependency = (Dependency){.path = copy, .kind = kind};
    return dependency;
}

bool files_note(FileSet *files, const char *path, DependencyKind kind)
{
    if (find(files, path, kind)) {
        return true;
    }
    Dependency *dependency = add(files, path, kind);
    if (dependency) {
        dependency->fingerprint = dependency_probe(files->memory, path, kind);
    }
    return dependency != NULL;
}

/* Takes the bytes over. */
static SceneFile *create_file(Memory *memory, const char *path, Buffer *bytes)
{
    encoding_to_utf8(bytes);
    SceneFile *file = buffer_reserve(bytes, 0) ? mem_alloc(memory, sizeof *file) : NULL;
    char *path_copy = file ? mem_string(memory, path) : NULL;
    if (!path_copy) {
        mem_free(file);
        return NULL;
    }
    *file = (SceneFile){.references = 1,
                        .source = {path_copy, bytes->bytes, bytes->length, false},
                        .blank = strspn(bytes->bytes, " \t\r\n") == bytes->length,
                        .arena = {.memory = memory}};
    *bytes = (Buffer){.memory = memory};
    return file;
}

void files_report_unreadable(const char *path, int error, SourceLoc named_at,
                             Diagnostics *diagnostics)
{
    Buffer reason = {.memory = diagnostics->memory};
    buffer_add(&reason, error == EFBIG    ? "it is larger than the limit of 256 MiB"
                        : error == EISDIR ? "it is a folder"
                        : error == EINVAL ? "it isn't a regular file"
                        : error == ENOENT ? "there is no such file"
                                          : strerror(error));
    if (error == ENOENT) {
        path_suggest(&reason, path);
    }
    if (error == ENOMEM) {
        diag_out_of_memory(diagnostics);
    } else {
        diag_error(diagnostics, named_at, "can't read '%s': %s", path, buffer_string(&reason));
    }
    buffer_free(&reason);
}

/* Returns an errno. */
static int load(const FileSet *files, Dependency *dependency, const Dependency *earlier)
{
    Buffer bytes = {.memory = files->memory};
    const Buffer *edited = test_edits_find(files->test_edits, dependency->path);
    if (edited) {
        buffer_append(&bytes, edited->bytes, edited->length);
    }
    int error = bytes.failed ? ENOMEM
                : edited     ? 0
                             : file_read_bytes(dependency->path, MAX_FILE_BYTES, &bytes);
    dependency->fingerprint = fingerprint_of(&bytes, error);
    if (error == 0 && earlier && earlier->file && earlier->fingerprint == dependency->fingerprint) {
        dependency->file = earlier->file;
        dependency->file->references++;
    } else if (error == 0) {
        dependency->file = create_file(files->memory, dependency->path, &bytes);
        error = dependency->file ? 0 : ENOMEM;
    }
    buffer_free(&bytes);
    return error;
}

SceneFile *files_read(FileSet *files, const char *path, SourceLoc named_at,
                      Diagnostics *diagnostics)
{
    const Dependency *earlier = find(files->previous, path, DEPENDENCY_TEXT);
    Dependency *dependency = find(files, path, DEPENDENCY_TEXT);
    dependency = dependency ? dependency : add(files, path, DEPENDENCY_TEXT);
    int error = !dependency ? ENOMEM : dependency->file ? 0 : load(files, dependency, earlier);
    if (error != 0) {
        files_report_unreadable(path, error, named_at, diagnostics);
        return NULL;
    }
    SceneFile *file = dependency->file;
    if (file->blank && earlier && earlier->file && !earlier->file->blank) {
        diag_error(diagnostics, (SourceLoc){&file->source, 0, 0},
                   "the file had content and is now empty, as it is while an editor saves it; if "
                   "you mean it to be empty, leave a comment in it");
        return NULL;
    }
    return file;
}
