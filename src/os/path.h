/* Paths stay as the user wrote them, relative ones too, so that messages show familiar names. */
#ifndef OS_PATH_H
#define OS_PATH_H

#include "base/buffer.h"

/* The length of the folder part, with its last slash. Zero for a bare name. */
size_t path_folder_length(const char *path);

/* Appends the path of `relative` as seen from the folder that holds `file`. */
void path_beside(Buffer *out, const char *file, const char *relative);

/* The inverse: appends what, beside `file`, names `path`. */
void path_relative_to(Buffer *out, const char *file, const char *path);

/* Ignores letter case. */
bool path_has_extension(const char *path, const char *extension);

bool path_is_file(const char *path);
bool path_is_folder(const char *path);

/* False unless both exist. */
bool paths_name_one_file(const char *a, const char *b);

/* Appends "; did you mean 'x'?" if the missing file's folder holds a similar name. */
void path_suggest(Buffer *out, const char *missing);

#endif
