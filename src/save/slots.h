/* Named saves, in a folder of the user's that belongs to one game. */
#ifndef SAVE_SLOTS_H
#define SAVE_SLOTS_H

#include "base/diagnostics.h"

#define SLOT_EXTENSION ".yaml"
#define NO_FOLDER_FOR_SLOTS "there is no folder for saves: neither XDG_DATA_HOME nor HOME is set"

/* Appends the folder with its last slash, or nothing if the environment names no home for it.
 * Either id may be NULL. An id that has no folder yet gets a copy of the one that the scene had
 * without it. If that fails, there is a warning, and the old one is used. */
void slots_folder(const char *scene_path, const char *default_id, const char *id, Buffer *out,
                  Diagnostics *diagnostics);

void slots_path(const char *folder, const char *name, Buffer *out);

/* Appends the names in order, each followed by a NUL. */
void slots_list(const char *folder, Buffer *names);

#endif
