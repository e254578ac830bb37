/* Edits that a test has made to a scene's files. They exist only in memory, so a test never changes
 * what is on disk, even if it fails half-way. */
#ifndef SCENE_FILES_TEST_EDITS_H
#define SCENE_FILES_TEST_EDITS_H

#include "base/buffer.h"

typedef struct EditedFile {
    char *real_path;
    Buffer text;
} EditedFile;

typedef struct Overlay {
    Memory *memory;
    ARRAY(EditedFile) files;
} Overlay;

/* The edited text of that file, or NULL. The overlay may be NULL. */
const Buffer *overlay_find(const Overlay *overlay, const char *path);

/* Replaces the one place where `old` stands. Otherwise fills in `why_not`, or marks it failed if
 * memory ran out. */
bool overlay_replace(Overlay *overlay, const char *path, const char *old, const char *replacement,
                     Buffer *why_not);

void overlay_clear(Overlay *overlay);

#endif
