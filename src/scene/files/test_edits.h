/* Edits that a test has made to a scene's files. They exist only in memory, so a test never changes
 * what is on disk, even if it fails half-way. */
#ifndef SCENE_FILES_TEST_EDITS_H
#define SCENE_FILES_TEST_EDITS_H

#include "base/buffer.h"

typedef struct EditedFile {
    char *real_path;
    Buffer text;
} EditedFile;

typedef struct TestEdits {
    Memory *memory;
    ARRAY(EditedFile) files;
} TestEdits;

/* The edited text of that file, or NULL. The overlay may be NULL. */
const Buffer *test_edits_find(const TestEdits *test_edits, const char *path);

/* Replaces the one place where `old` stands. Otherwise fills in `why_not`, or marks it failed if
 * memory ran out. */
bool test_edits_replace(TestEdits *test_edits, const char *path, const char *old,
                        const char *replacement, Buffer *why_not);

void test_edits_clear(TestEdits *test_edits);

#endif
