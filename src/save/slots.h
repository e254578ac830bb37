/* Named saves, in a folder of the user's that belongs to one scene. */
#ifndef SAVE_SLOTS_H
#define SAVE_SLOTS_H

#include "base/buffer.h"

/* Appends the folder with its last slash. False if the environment names no home for it. */
bool slots_folder(const char *scene_path, Buffer *out);

/* A name can only ever stand for a file directly in the folder. */
bool slots_name_is_valid(const char *name, size_t length);

void slots_path(const char *folder, const char *name, Buffer *out);

/* Appends the names in order, each followed by a NUL. */
void slots_list(const char *folder, Buffer *names);

#endif
