/* Gives a name a file that every system can hold. That is the name itself, unless Windows would
 * refuse it or mistake it for a neighbour, and then it is +NAME+NUMBER. */
#ifndef SAVE_FILE_NAMES_H
#define SAVE_FILE_NAMES_H

#include "base/buffer.h"

/* Players' files are found by this number, so it is FNV-1a, not a hash that we may want to tune. */
uint32_t file_names_number(const char *text, size_t length);

/* Appends the path of the name's file in `folder`, which ends with a slash: the one that it has, or
 * else the one that it would get. `extension` is empty for a folder. */
void file_names_path(const char *folder, const char *name, const char *extension, Buffer *out);

/* Appends the names of those with that extension, in order, each followed by a NUL. */
void file_names_list(const char *folder, const char *extension, Buffer *names);

#endif
