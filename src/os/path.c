#include "os/path.h"

#include "base/bytes.h"
#include "base/suggest.h"

#include <string.h>

size_t path_root_length(const char *path)
{
#ifdef _WIN32
    if ((path[0] | 0x20) >= 'a' && (path[0] | 0x20) <= 'z' && path[1] == ':') {
        return 2 + path_is_separator(path[2]);
    }
    if (path_is_separator(path[0]) && path_is_separator(path[1])) {
        return 2;
    }
#endif
    return path_is_separator(path[0]);
}

void path_use_slashes(char *path)
{
    for (; *path; path++) {
        *path = (char)(path_is_separator(*path) ? '/' : *path);
    }
}

size_t path_folder_length(const char *path)
{
    size_t root = path_root_length(path);
    size_t length = strlen(path);
    while (length > root && !path_is_separator(path[length - 1])) {
        length--;
    }
    return length;
}

/* Takes the last folder off what has been written since `start`, unless ".." would lead elsewhere:
 * above the start, or out of a symbolic link. */
static bool go_up(const Fs *fs, Buffer *out, size_t start)
{
    if (out->failed || out->length <= start + path_root_length(buffer_string(out) + start)) {
        return false;
    }
    char *path = out->bytes + start;
    char separator = out->bytes[out->length - 1];
    out->bytes[out->length - 1] = '\0';
    size_t folder = path_folder_length(path);
    FileStatus status;
    bool plain = strcmp(path + folder, "..") != 0 && fs_stat(fs, path, &status) == 0 &&
                 status.kind == FILE_KIND_FOLDER && !status.is_link;
    out->bytes[out->length - 1] = separator;
    if (plain) {
        out->length = start + folder;
        out->bytes[out->length] = '\0';
    }
    return plain;
}

static void add_segments(const Fs *fs, Buffer *out, size_t start, const char *path, size_t length)
{
    size_t at = path_root_length(path);
    buffer_append(out, path, at);
    while (at < length) {
        size_t size = 0;
        while (at + size < length && !path_is_separator(path[at + size])) {
            size++;
        }
        bool stays = size == 0 || (size == 1 && path[at] == '.');
        bool rises = size == 2 && memcmp(path + at, "..", 2) == 0;
        if (!stays && !(rises && go_up(fs, out, start))) {
            buffer_append(out, path + at, size + (at + size < length));
        }
        at += size + 1;
    }
}

void path_beside(const Fs *fs, Buffer *out, const char *file, const char *relative)
{
    size_t start = out->length;
    if (path_root_length(relative) == 0) {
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
    for (size_t i = 0; file[i] != '\0'; i++) {
        if (path_is_separator(file[i]) && path_is_separator(path[i])) {
            shared = i + 1;
        } else if (file[i] != path[i]) {
            break;
        }
    }
    bool comparable = shared >= path_root_length(file) && shared >= path_root_length(path);
    for (const char *at = file + shared; comparable && *at; at++) {
        buffer_add(out, path_is_separator(*at) ? "../" : "");
    }
    size_t start = out->length;
    buffer_add(out, comparable ? path + shared : path);
    if (!out->failed && out->length > start) {
        path_use_slashes(out->bytes + start);
    }
}

bool path_has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path);
    size_t tail = strlen(extension);
    return length > tail && bytes_spell_in_any_case(path + length - tail, tail, extension);
}

bool path_is_windows_device(const char *name)
{
    static const char *const numbers[] = {"0", "1", "2", "3",        "4",        "5",       "6",
                                          "7", "8", "9", "\xc2\xb9", "\xc2\xb2", "\xc2\xb3"};
    size_t length = strcspn(name, "./");
    while (length > 0 && name[length - 1] == ' ') {
        length--;
    }
    if (length <= 3) {
        return bytes_spell_in_any_case(name, length, "con") ||
               bytes_spell_in_any_case(name, length, "prn") ||
               bytes_spell_in_any_case(name, length, "aux") ||
               bytes_spell_in_any_case(name, length, "nul");
    }
    bool is_port =
        bytes_spell_in_any_case(name, 3, "com") || bytes_spell_in_any_case(name, 3, "lpt");
    for (size_t i = 0; is_port && i < COUNT_OF(numbers); i++) {
        if (bytes_spell(name + 3, length - 3, numbers[i])) {
            return true;
        }
    }
    return false;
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
