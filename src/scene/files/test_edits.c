#include "scene/files/test_edits.h"

#include "base/encoding.h"
#include "scene/files/file_set.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

const Buffer *test_edits_find(const TestEdits *test_edits, const char *path)
{
    char real_path[PATH_MAX];
    bool exists = test_edits && test_edits->files.count > 0 && realpath(path, real_path);
    for (uint32_t i = 0; exists && i < test_edits->files.count; i++) {
        if (strcmp(test_edits->files.items[i].real_path, real_path) == 0) {
            return &test_edits->files.items[i].text;
        }
    }
    return NULL;
}

/* Returns an errno. */
static int take_in(TestEdits *test_edits, const char *path)
{
    char real_path[PATH_MAX];
    if (!realpath(path, real_path)) {
        return errno;
    }
    EditedFile file = {mem_string(test_edits->memory, real_path), {.memory = test_edits->memory}};
    int error = file_read_bytes(path, MAX_FILE_BYTES, &file.text);
    encoding_to_utf8(&file.text);
    if (error == 0 && file.real_path && !file.text.failed &&
        ARRAY_PUSH(test_edits->memory, test_edits->files, file)) {
        return 0;
    }
    mem_free(file.real_path);
    buffer_free(&file.text);
    return error != 0 ? error : ENOMEM;
}

bool test_edits_replace(TestEdits *test_edits, const char *path, const char *old,
                        const char *replacement, Buffer *why_not)
{
    int error = test_edits_find(test_edits, path) ? 0 : take_in(test_edits, path);
    Buffer *text = (Buffer *)test_edits_find(test_edits, path);
    if (!text) {
        buffer_format(why_not, "can't edit '%s': %s", path, strerror(error != 0 ? error : ENOENT));
        return false;
    }
    const char *found = old[0] != '\0' ? strstr(buffer_string(text), old) : NULL;
    if (!found || strstr(found + 1, old)) {
        buffer_format(why_not, "%s has \"%s\" %s", path, old,
                      found ? "more than once; give more of the text around it" : "nowhere");
        return false;
    }
    Buffer edited = {.memory = test_edits->memory};
    buffer_format(&edited, "%.*s%s%s", (int)(found - text->bytes), text->bytes, replacement,
                  found + strlen(old));
    why_not->failed = edited.failed;
    buffer_free(edited.failed ? &edited : text);
    *text = why_not->failed ? *text : edited;
    return !why_not->failed;
}

void test_edits_clear(TestEdits *test_edits)
{
    for (uint32_t i = 0; i < test_edits->files.count; i++) {
        mem_free(test_edits->files.items[i].real_path);
        buffer_free(&test_edits->files.items[i].text);
    }
    mem_free(test_edits->files.items);
    *test_edits = (TestEdits){.memory = test_edits->memory};
}
