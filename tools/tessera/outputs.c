#include "outputs.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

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
    struct stat status;
    const char *extension = strrchr(path, '.');
    if (!extension || stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0) {
        return false;
    }
    bool is_yaml = strcasecmp(extension, ".yaml") == 0 || strcasecmp(extension, ".yml") == 0;
    return is_yaml ? !starts_as_output(path) : strcasecmp(extension, ".lua") == 0;
}

/* Two flags may share a device, such as /dev/null. */
static bool is_same_file(const char *path, const char *other)
{
    struct stat first;
    struct stat second;
    if (!other || stat(path, &first) != 0) {
        return other && strcmp(path, other) == 0;
    }
    return S_ISREG(first.st_mode) && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static bool both_append(const char *path, const char *other)
{
    return atomic_file_is_given(path) && atomic_file_is_given(other);
}

static const char *problem_with_folder(const char *path)
{
    char folder[PATH_MAX];
    struct stat status;
    const char *slash = strrchr(path, '/');
    snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash + 1 - path) : 0, path);
    return stat(folder, &status) == 0 ? NULL : strerror(errno);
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

static bool check_written(const char *path, int error)
{
    if (error != 0) {
        fprintf(stderr, "error: can't write '%s': %s\n", path, strerror(error));
    }
    return error == 0;
}

bool outputs_open(AtomicFile *file, const char *path)
{
    int error = atomic_file_open(file, path);
    if (error == EACCES) {
        /* The file may be ours to write though its folder isn't. */
        *file = (AtomicFile){.stream = atomic_file_open_in_place(path)};
        error = file->stream ? 0 : errno;
    } else if (error == 0 && file->temporary[0] != '\0' && access(path, W_OK) != 0 &&
               errno == EACCES) {
        /* A rename would replace a read-only file. */
        atomic_file_close(file, false);
        error = EACCES;
    }
    return check_written(path, error);
}

bool outputs_close(AtomicFile *file, const char *path, bool keep)
{
    return check_written(path, atomic_file_close(file, keep));
}
