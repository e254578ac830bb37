#include "save/file_names.h"

#include "base/bytes.h"
#include "base/utf8.h"
#include "os/disk.h"
#include "os/path.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NUMBER_DIGITS = 8,
    LAST_CASED_LETTER = 0x586, /* Of the Latin, Greek, Cyrillic and Armenian alphabets. */
};

uint32_t file_names_number(const char *text, size_t length)
{
    uint32_t number = 2166136261U;
    for (size_t i = 0; i < length; i++) {
        number = (number ^ (unsigned char)text[i]) * 16777619U;
    }
    return number;
}

static int two_byte_character(const char *bytes)
{
    return (bytes[0] & 0x1f) << 6 | (bytes[1] & 0x3f);
}

/* These alphabets keep a letter's two cases at one of a few distances. A false alarm only costs a
 * longer name. */
static bool may_be_one_letter(const char *a, const char *b)
{
    int first = two_byte_character(a);
    int second = two_byte_character(b);
    int distance = abs(first - second);
    return distance == 0 || (first <= LAST_CASED_LETTER && second <= LAST_CASED_LETTER &&
                             (distance == 1 || distance == 32 || distance == 48 || distance == 80));
}

static bool may_differ_only_in_case(const char *a, const char *b)
{
    size_t length = strlen(a);
    bool same = length == strlen(b);
    for (size_t i = 0; same && i < length; i++) {
        if (utf8_character_length(a + i, length - i) == 2 &&
            utf8_character_length(b + i, length - i) == 2) {
            same = may_be_one_letter(a + i, b + i);
            i++;
        } else {
            same = bytes_lower(a[i]) == bytes_lower(b[i]);
        }
    }
    return same;
}

static bool is_listed(const Buffer *files, const char *wanted, bool in_any_case)
{
    for (const char *file = buffer_string(files); *file; file += strlen(file) + 1) {
        if (in_any_case ? may_differ_only_in_case(file, wanted) : strcmp(file, wanted) == 0) {
            return true;
        }
    }
    return false;
}

static bool takes_plain_name(const char *folder, const char *plain_path, const char *marked_path,
                             Buffer *files)
{
    const char *plain = plain_path + strlen(folder);
    files->failed |= fs_list(&DISK_FS, folder, files) == ENOMEM;
    if (is_listed(files, plain, false)) {
        return true;
    }
    if (is_listed(files, marked_path + strlen(folder), false) || path_is_windows_device(plain) ||
        strchr(". ", plain[strlen(plain) - 1])) {
        return false;
    }
    /* A system that ignores case knows best what it takes for the same name. */
    FileStatus status;
    return !is_listed(files, plain, true) &&
           (files->length == 0 || fs_stat(&DISK_FS, plain_path, &status) != 0);
}

void file_names_path(const char *folder, const char *name, const char *extension, Buffer *out)
{
    Buffer plain = {.memory = out->memory};
    Buffer marked = {.memory = out->memory};
    Buffer files = {.memory = out->memory};
    buffer_format(&plain, "%s%s%s", folder, name, extension);
    buffer_format(&marked, "%s+%s+%08" PRIx32 "%s", folder, name,
                  file_names_number(name, strlen(name)), extension);
    if (!plain.failed && !marked.failed) {
        bool is_plain = takes_plain_name(folder, plain.bytes, marked.bytes, &files);
        buffer_add(out, is_plain ? plain.bytes : marked.bytes);
    }
    out->failed |= plain.failed || marked.failed || files.failed;
    buffer_free(&plain);
    buffer_free(&marked);
    buffer_free(&files);
}

/* Turns +NAME+NUMBER.yaml into NAME.yaml, in place. */
static void remove_mark(char *file, size_t stem)
{
    char mark[NUMBER_DIGITS + 2];
    if (file[0] != '+' || stem <= sizeof mark) {
        return;
    }
    size_t length = stem - sizeof mark;
    snprintf(mark, sizeof mark, "+%08" PRIx32, file_names_number(file + 1, length));
    if (strncmp(file + 1 + length, mark, strlen(mark)) == 0) {
        memmove(file, file + 1, length);
        memmove(file + length, file + stem, strlen(file + stem) + 1);
    }
}

void file_names_list(const char *folder, const char *extension, Buffer *names)
{
    Buffer files = {.memory = names->memory};
    ARRAY(const char *) found = {0};
    names->failed |= fs_list(&DISK_FS, folder, &files) == ENOMEM;
    for (size_t at = 0, length; !names->failed && at < files.length; at += length + 1) {
        char *file = files.bytes + at;
        length = strlen(file);
        if (length > strlen(extension) &&
            strcmp(file + length - strlen(extension), extension) == 0) {
            remove_mark(file, length - strlen(extension));
            names->failed |= !ARRAY_PUSH(names->memory, found, file);
        }
    }
    bytes_sort_strings(found.items, found.count);
    for (uint32_t i = 0; i < found.count; i++) {
        if (i == 0 || strcmp(found.items[i], found.items[i - 1]) != 0) {
            buffer_append(names, found.items[i], strlen(found.items[i]) - strlen(extension));
            buffer_append(names, "", 1);
        }
    }
    mem_free(found.items);
    buffer_free(&files);
}
