#include "os/path.h"

#include "base/suggest.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

size_t path_folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

/* Takes the last folder off what has been written since `start`, unless ".." would lead elsewhere:
 * above the start, or out of a symbolic link. */
static bool go_up(Buffer *out, size_t start)
{
    if (out->failed || out->length < start + 2) {
        return false;
    }
    char *path = out->bytes + start;
    out->bytes[out->length - 1] = '\0';
    size_t folder = path_folder_length(path);
    struct stat status;
    bool plain =
        strcmp(path + folder, "..") != 0 && lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
    out->bytes[out->length - 1] = '/';
    if (plain) {
        out->length = start + folder;
        out->bytes[out->length] = '\0';
    }
    return plain;
}

static void add_segments(Buffer *out, size_t start, const char *path, size_t length)
{
    for (size_t at = 0; at < length;) {
        const char *slash = memchr(path + at, '/', length - at);
        size_t size = slash ? (size_t)(slash - path) - at : length - at;
        bool stays = (size == 0 && at > 0) || (size == 1 && path[at] == '.');
        bool rises = size == 2 && memcmp(path + at, "..", 2) == 0;
        if (!stays && !(rises && go_up(out, start))) {
            buffer_append(out, path + at, size + (slash != NULL));
        }
        at += size + 1;
    }
}

void path_beside(Buffer *out, const char *file, const char *relative)
{
    size_t start = out->length;
    if (relative[0] != '/') {
        add_segments(out, start, file, path_folder_length(file));
    }
    add_segments(out, start, relative, strlen(relative));
    if (out->length == start) {
        buffer_add(out, ".");
    }
}

void path_relative_to(Buffer *out, const char *file, const char *path)
{
    size_t shared = 0;
    for (size_t i = 0; file[i] != '\0' && file[i] == path[i]; i++) {
        shared = file[i] == '/' ? i + 1 : shared;
    }
    bool comparable = (file[0] == '/') == (path[0] == '/');
    for (const char *at = file + shared; comparable && (at = strchr(at, '/')); at++) {
        buffer_add(out, "../");
    }
    buffer_add(out, path + shared);
}

bool path_has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path);
    size_t tail = strlen(extension);
    return length > tail && strcasecmp(path + length - tail, extension) == 0;
}

bool path_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool paths_name_one_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool path_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static void suggest_from_folder(Buffer *out, DIR *folder, const char *name)
{
    Suggestion suggestion = suggestion_for(name);
    char nearest[sizeof suggestion.hint];
    for (const struct dirent *entry; (entry = readdir(folder));) {
        Suggestion trial = suggestion_for(name);
        suggestion_offer(&trial, entry->d_name);
        /* A folder lists in no fixed order, so ties go by name. */
        if (trial.nearest && entry->d_name[0] != '.' &&
            (!suggestion.nearest || trial.distance < suggestion.distance ||
             (trial.distance == suggestion.distance && strcmp(trial.nearest, nearest) < 0))) {
            snprintf(nearest, sizeof nearest, "%s", trial.nearest);
            suggestion.nearest = nearest;
            suggestion.distance = trial.distance;
        }
    }
    buffer_add(out, suggestion_hint(&suggestion));
}

void path_suggest(Buffer *out, const char *missing)
{
    if (strpbrk(missing, "\\\n\t\r\b\f\a")) {
        buffer_add(out, "; write paths with / between folders, not \\");
        return;
    }
    Buffer folder_path = {.memory = out->memory};
    path_beside(&folder_path, missing, ".");
    DIR *folder = opendir(buffer_string(&folder_path));
    if (folder) {
        suggest_from_folder(out, folder, missing + path_folder_length(missing));
        closedir(folder);
    }
    buffer_free(&folder_path);
}
