#include "scene/files/file_set.h"

#include "base/encoding.h"
#include "base/hash.h"
#include "os/clock.h"
#include "os/path.h"

#include <errno.h>

/* Hidden files, and the copies that editors keep. */
static bool is_ignored(const char *name)
{
    return name[0] == '.' || name[0] == '#' || name[strlen(name) - 1] == '~';
}

static int list_scene_files(const Fs *fs, const char *folder, Buffer *names)
{
    Buffer all = {.memory = names->memory};
    Buffer path = {.memory = names->memory};
    int error = fs_list(fs, folder, &all);
    for (const char *name = buffer_string(&all); error == 0 && *name; name += strlen(name) + 1) {
        if (is_ignored(name)) {
            continue;
        }
        buffer_clear(&path);
        buffer_format(&path, "%s/%s", folder, name);
        if (path_has_extension(name, ".yaml") || path_has_extension(name, ".yml") ||
            fs_is_folder(fs, buffer_string(&path))) {
            buffer_append(names, name, strlen(name) + 1);
        }
        if (path.failed || names->failed) {
            error = ENOMEM;
        }
    }
    buffer_free(&all);
    buffer_free(&path);
    return error;
}

static uint64_t fingerprint_of(const Buffer *bytes, int error)
{
    if (error != 0) {
        return FINGERPRINT_MISSING;
    }
    if (bytes->length == 0) {
        return FINGERPRINT_EMPTY;
    }
    return hash_many_bytes(bytes->bytes, bytes->length) | 2;
}

static uint64_t fingerprint_of_asset(const Fs *fs, const char *path)
{
    FileStatus status;
    if (fs_stat(fs, path, &status) != 0) {
        return FINGERPRINT_MISSING;
    }
    if (status.size == 0) {
        return FINGERPRINT_EMPTY;
    }
    return hash_word(hash_word(0, (uint64_t)status.changed), status.size) | 2;
}

uint64_t files_probe(const Fs *fs, Memory *memory, const char *path, DependencyKind kind)
{
    if (kind == DEPENDENCY_ASSET) {
        return fingerprint_of_asset(fs, path);
    }
    Buffer bytes = {.memory = memory};
    int error = kind == DEPENDENCY_TEXT ? fs_read(fs, path, MAX_FILE_BYTES, &bytes)
                                        : list_scene_files(fs, path, &bytes);
    uint64_t fingerprint = fingerprint_of(&bytes, error);
    buffer_free(&bytes);
    return fingerprint;
}

FileStamp files_stamp(const Fs *fs, const char *path)
{
    int64_t now = os_clock_date();
    FileStatus status;
    if (fs_stat(fs, path, &status) != 0) {
        return (FileStamp){.trusted = true};
    }
    double age = ((double)now - (double)status.changed) / NANOSECONDS_A_SECOND;
    double coarsest_tick = status.changed % NANOSECONDS_A_SECOND == 0 ? 2.5 : 0.1;
    const uint64_t facts[] = {status.identity.number, status.size, (uint64_t)status.modified,
                              (uint64_t)status.changed};
    return (FileStamp){.hash = hash_bytes(0, (const char *)facts, sizeof facts) | 1,
                       .trusted = age <= -1 || age >= coarsest_tick};
}

/* Contents alone won't do: a file may have been changed and changed back around another's read. */
static bool has_changed(const FileSet *files, const Dependency *dependency, bool trust_listings)
{
    bool touched = files_stamp(files->fs, dependency->path).hash != dependency->stamp.hash;
    if (touched && !(trust_listings && dependency->kind == DEPENDENCY_LISTING)) {
        return true;
    }
    if (!touched && dependency->stamp.trusted) {
        return false;
    }
    return files_probe(files->fs, files->memory, dependency->path, dependency->kind) !=
           dependency->fingerprint;
}

const Dependency *files_find_changed(const FileSet *files, bool trust_listings)
{
    for (uint32_t i = 0; i < files->dependencies.count; i++) {
        if (has_changed(files, &files->dependencies.items[i], trust_listings)) {
            return &files->dependencies.items[i];
        }
    }
    return NULL;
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
    *files = (FileSet){.memory = files->memory, .fs = files->fs};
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

const Dependency *files_find(const FileSet *files, const char *path, DependencyKind kind)
{
    return find(files, path, kind);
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
    *dependency = (Dependency){.path = copy, .kind = kind, .stamp = files_stamp(files->fs, path)};
    return dependency;
}

bool files_note(FileSet *files, const char *path, DependencyKind kind)
{
    if (find(files, path, kind)) {
        return true;
    }
    Dependency *dependency = add(files, path, kind);
    if (dependency) {
        dependency->fingerprint = files_probe(files->fs, files->memory, path, kind);
    }
    return dependency != NULL;
}

int files_read_listing(FileSet *files, const char *folder, Buffer *names)
{
    ASSERT(names->length == 0);
    Dependency *dependency = find(files, folder, DEPENDENCY_LISTING);
    if (!dependency) {
        dependency = add(files, folder, DEPENDENCY_LISTING);
    }
    if (!dependency) {
        return ENOMEM;
    }
    int error = list_scene_files(files->fs, folder, names);
    dependency->fingerprint = fingerprint_of(names, error);
    return error;
}

/* Takes the bytes over. */
static SceneFile *create_file(Memory *memory, const char *path, Buffer *bytes)
{
    encoding_to_utf8(bytes);
    if (!buffer_reserve(bytes, 0)) {
        return NULL;
    }
    SceneFile *file = mem_alloc(memory, sizeof *file);
    char *path_copy = mem_string(memory, path);
    if (!file || !path_copy) {
        mem_free(path_copy);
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

void files_forget_text(SceneFile *file)
{
    char *empty = mem_string(file->arena.memory, "");
    if (empty) {
        mem_free((char *)file->source.text);
        file->source.text = empty;
        file->source.length = 0;
    }
}

static const char *why_unreadable(int error)
{
    switch (error) {
    case EFBIG:
        return "it is larger than the limit of 256 MiB";
    case EISDIR:
        return "it is a folder";
    case EINVAL:
        return "it isn't a regular file";
    case ENOENT:
        return "there is no such file";
    default:
        return strerror(error);
    }
}

void files_report_unreadable(const Fs *fs, const char *path, int error, SourceLoc named_at,
                             Diagnostics *diagnostics)
{
    ASSERT(error != 0);
    if (error == ENOMEM) {
        diag_out_of_memory(diagnostics);
        return;
    }
    Buffer hint = {.memory = diagnostics->memory};
    if (error == ENOENT) {
        path_suggest(fs, &hint, path);
    }
    diag_error(diagnostics, named_at, "can't read '%s': %s%s", path, why_unreadable(error),
               buffer_string(&hint));
    buffer_free(&hint);
}

/* Returns an errno. */
static int load(const FileSet *files, Dependency *dependency, const Dependency *earlier)
{
    Buffer bytes = {.memory = files->memory};
    int error = fs_read(files->fs, dependency->path, MAX_FILE_BYTES, &bytes);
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
    if (!dependency) {
        dependency = add(files, path, DEPENDENCY_TEXT);
    }
    if (!dependency) {
        diag_out_of_memory(diagnostics);
        return NULL;
    }
    if (!dependency->file) {
        int error = load(files, dependency, earlier);
        if (error != 0) {
            files_report_unreadable(files->fs, path, error, named_at, diagnostics);
            return NULL;
        }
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
