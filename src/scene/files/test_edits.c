#include "scene/files/test_edits.h"

#include "base/encoding.h"
#include "scene/files/file_set.h"

#include <errno.h>
#include <string.h>

static EditedFile *find(const TestEdits *edits, const char *path)
{
    FileStatus status;
    if (edits->files.count == 0 || fs_stat(edits->beneath, path, &status) != 0) {
        return NULL;
    }
    for (uint32_t i = 0; i < edits->files.count; i++) {
        if (fs_same_identity(edits->files.items[i].identity, status.identity)) {
            return &edits->files.items[i];
        }
    }
    return NULL;
}

static int read_file(const Fs *fs, const char *path, size_t limit, Buffer *bytes)
{
    const TestEdits *edits = (const TestEdits *)fs;
    const EditedFile *file = find(edits, path);
    if (!file) {
        return fs_read(edits->beneath, path, limit, bytes);
    }
    if (file->text.length > limit) {
        return EFBIG;
    }
    buffer_append(bytes, file->text.bytes, file->text.length);
    return bytes->failed ? ENOMEM : 0;
}

static int stat_file(const Fs *fs, const char *path, FileStatus *status)
{
    const TestEdits *edits = (const TestEdits *)fs;
    int error = fs_stat(edits->beneath, path, status);
    const EditedFile *file = find(edits, path);
    if (error == 0 && file) {
        status->size = file->text.length;
        status->changed += file->edit_count; /* For those who know a file by its time. */
    }
    return error;
}

static int list_folder(const Fs *fs, const char *folder, Buffer *names)
{
    return fs_list(((const TestEdits *)fs)->beneath, folder, names);
}

TestEdits test_edits_over(const Fs *beneath, Memory *memory)
{
    return (TestEdits){.fs = {.read = read_file,
                              .stat = stat_file,
                              .list = list_folder,
                              .is_on_disk = beneath->is_on_disk},
                       .beneath = beneath,
                       .memory = memory};
}

/* Returns an errno. */
static int find_or_copy(TestEdits *edits, const char *path, EditedFile **out)
{
    *out = find(edits, path);
    if (*out) {
        return 0;
    }
    FileStatus status;
    int error = fs_stat(edits->beneath, path, &status);
    if (error != 0) {
        return error;
    }
    EditedFile file = {.identity = status.identity, .text = {.memory = edits->memory}};
    error = fs_read(edits->beneath, path, MAX_FILE_BYTES, &file.text);
    encoding_to_utf8(&file.text);
    if (error != 0 || file.text.failed || !ARRAY_PUSH(edits->memory, edits->files, file)) {
        buffer_free(&file.text);
        return error != 0 ? error : ENOMEM;
    }
    *out = &edits->files.items[edits->files.count - 1];
    return 0;
}

bool test_edits_replace(TestEdits *edits, const char *path, const char *old,
                        const char *replacement, Buffer *why_not)
{
    EditedFile *file;
    int error = find_or_copy(edits, path, &file);
    if (error != 0) {
        buffer_format(why_not, "can't edit '%s': %s", path, strerror(error));
        return false;
    }
    const char *text = buffer_string(&file->text);
    const char *found = old[0] != '\0' ? strstr(text, old) : NULL;
    if (!found || strstr(found + 1, old)) {
        buffer_format(why_not, "%s has \"%s\" %s", path, old,
                      found ? "more than once; give more of the text around it" : "nowhere");
        return false;
    }
    Buffer edited = {.memory = edits->memory};
    buffer_format(&edited, "%.*s%s%s", (int)(found - text), text, replacement, found + strlen(old));
    if (edited.failed) {
        buffer_free(&edited);
        why_not->failed = true;
        return false;
    }
    buffer_free(&file->text);
    file->text = edited;
    file->edit_count++;
    return true;
}

void test_edits_clear(TestEdits *edits)
{
    for (uint32_t i = 0; i < edits->files.count; i++) {
        buffer_free(&edits->files.items[i].text);
    }
    mem_free(edits->files.items);
    *edits = test_edits_over(edits->beneath, edits->memory);
}
