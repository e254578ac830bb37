#include "os/path.h"

#include "base/bytes.h"
#include "base/suggest.h"

#include <string.h>

size_t path_folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

/* Takes the last folder off what has been written since `start`, unless ".." would lead elsewhere:
 * above the start, or out of a symbolic link. */
static bool go_up(const Fs *fs, Buffer *out, size_t start)
{
    if (out->failed || out->length < start + 2) {
        return false;
    }
    char *path = out->bytes + start;
    out->bytes[out->length - 1] = '\0';
    size_t folder = path_folder_length(path);
    FileStatus status;
    bool plain = strcmp(path + folder, "..") != 0 && fs_stat(fs, path, &status) == 0 &&
                 status.kind == FILE_KIND_FOLDER && !status.is_link;
    out->bytes[out->length - 1] = '/';
    if (plain) {
        out->length = start + folder;
        out->bytes[out->length] = '\0';
    }
    return plain;
}

static void add_segments(const Fs *fs, Buffer *out, size_t start, const char *path, size_t length)
{
    for (size_t at = 0; at < length;) {
        const char *slash = memchr(path + at, '/', length - at);
        size_t size = slash ? (size_t)(slash - path) - at : length - at;
        bool stays = (size == 0 && at > 0) || (size == 1 && path[at] == '.');
        bool rises = size == 2 && memcmp(path + at, "..", 2) == 0;
        if (!stays && !(rises && go_up(fs, out, start))) {
            buffer_append(out, path + at, size + (slash != NULL));
        }
        at += size + 1;
    }
}

void path_beside(const Fs *fs, Buffer *out, const char *file, const char *relative)
{
    size_t start = out->length;
    if (relative[0] != '/') {
        add_segments(fs, out, start, file, path_folder_length(file));
    }
    add_segments(fs, out, start, relative, strlen(relative));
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
    return length > tail && bytes_spell_in_any_case(path + length - tail, tail, extension);
}

void path_suggest(const Fs *fs, Buffer *out, const char *missing)
{
    if (strpbrk(missing, "\\\n\t\r\b\f\a")) {
        buffer_add(out, "; write paths with / between folders, not \\");
        return;
    }
    Buffer folder = {.memory = out->memory};
    Buffer names = {.memory = out->memory};
    path_beside(fs, &folder, missing, ".");
    if (!folder.failed && fs_list(fs, buffer_string(&folder), &names) == 0) {
        Suggestion suggestion = suggestion_for(missing + path_folder_length(missing));
        for (const char *name = buffer_string(&names); *name; name += strlen(name) + 1) {
            if (name[0] != '.') {
                suggestion_offer(&suggestion, name);
            }
        }
        buffer_add(out, suggestion_hint(&suggestion));
    }
    buffer_free(&folder);
    buffer_free(&names);
}
