#include "outputs.h"

#include "folders.h"
#include "os/disk.h"
#include "os/path.h"

#include <errno.h>
#include <string.h>

/* As a save, a recording, a dump or a trace does. */
static bool starts_as_output(const char *path)
{
    char head[64] = "";
    FILE *file = fopen(path, "r");
    if (file) {
        head[fread(head, 1, sizeof head - 1, file)] = '\0';
        fclose(file);
    }
    return strstr(head, "\ntessera: save") || strstr(head, "\nseed: ") ||
           strstr(head, "\"tick\"") || strstr(head, "\"traceEvents\"");
}

/* Saves and recordings are YAML too, so a slip of the Tab key could cost a scene. */
static bool looks_like_source(const char *path)
{
    FileStatus status;
    if (fs_stat(&DISK_FS, path, &status) != 0 || status.kind != FILE_KIND_REGULAR ||
        status.size == 0) {
        return false;
    }
    bool is_yaml = path_has_extension(path, ".yaml") || path_has_extension(path, ".yml");
    return is_yaml ? !starts_as_output(path) : path_has_extension(path, ".lua");
}

/* Two flags may share a device, such as /dev/null. */
static bool is_same_file(const char *path, const char *other)
{
    FileStatus status;
    if (!other || fs_stat(&DISK_FS, path, &status) != 0) {
        return other && strcmp(path, other) == 0;
    }
    return status.kind == FILE_KIND_REGULAR && fs_same_file(&DISK_FS, path, other);
}

static bool both_append(const char *path, const char *other)
{
    return atomic_file_is_given(path) && atomic_file_is_given(other);
}

static const char *problem_with_folder(const char *path)
{
    char folder[ATOMIC_FILE_PATH_SIZE];
    snprintf(folder, sizeof folder, "%.*s.", (int)path_folder_length(path), path);
    int error = atomic_file_is_given(path) ? 0 : fs_stat(&DISK_FS, folder, &(FileStatus){0});
    return error == 0 ? NULL : strerror(error);
}

static const char *problem_with(const Arguments *arguments, const char *path)
{
    if (strcmp(path, "-") == 0) {
        return path == arguments->dump ? NULL : "only --dump takes - for stdout";
    }
    if (looks_like_source(path) ||
        (arguments->operand_count > 0 && is_same_file(path, arguments->operands[0]))) {
        return "it looks like a scene or a script";
    }
    if ((path != arguments->save && is_same_file(path, arguments->load)) ||
        (path != arguments->record && is_same_file(path, arguments->replay))) {
        return "the run reads it";
    }
    return problem_with_folder(path);
}

const char *outputs_find_problem(const Arguments *arguments, const char **path)
{
    const char *const outputs[] = {arguments->dump, arguments->save, arguments->screenshot,
                                   arguments->trace, arguments->record};
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
        if (!outputs[i]) {
            continue;
        }
        *path = outputs[i];
        const char *problem = problem_with(arguments, *path);
        if (problem) {
            return problem;
        }
        for (size_t j = 0; j < i; j++) {
            if (is_same_file(*path, outputs[j]) && !both_append(*path, outputs[j])) {
                return "two flags name it";
            }
        }
    }
    return NULL;
}

bool outputs_open(AtomicFile *file, const char *path)
{
    int error = atomic_file_open(file, path);
    if (error == EACCES) {
        /* The file may be ours to write though its folder isn't. */
        *file = (AtomicFile){.stream = atomic_file_open_in_place(path)};
        error = file->stream ? 0 : errno;
    } else if (error == 0 && file->temporary[0] != '\0' && disk_is_read_only(path)) {
        /* A rename would replace a read-only file. */
        atomic_file_close(file, false);
        error = EACCES;
    }
    return folders_check(error, "write", path);
}

bool outputs_close(AtomicFile *file, const char *path, bool keep)
{
    return folders_check(atomic_file_close(file, keep), "write", path);
}
