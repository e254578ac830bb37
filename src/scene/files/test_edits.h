/* A file system that shows another one with a test's edits. They exist only in memory, so a test
 * never changes what is on disk, even if it fails half-way. */
#ifndef SCENE_FILES_TEST_EDITS_H
#define SCENE_FILES_TEST_EDITS_H

#include "os/fs.h"

typedef struct EditedFile {
    FileIdentity identity;
    Buffer text;
    uint32_t edit_count;
} EditedFile;

typedef struct TestEdits {
    Fs fs;
    const Fs *beneath;
    Memory *memory;
    ARRAY(EditedFile) files;
} TestEdits;

TestEdits test_edits_over(const Fs *beneath, Memory *memory);

/* Replaces the one place where `old` stands. Otherwise fills in `why_not`, or marks it failed if
 * memory ran out. */
bool test_edits_replace(TestEdits *edits, const char *path, const char *old,
                        const char *replacement, Buffer *why_not);

/* Takes back every edit, and frees all that it holds. */
void test_edits_clear(TestEdits *edits);

#endif
