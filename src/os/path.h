/* Paths stay as the user wrote them, relative ones too, so that messages show familiar names. */
#ifndef OS_PATH_H
#define OS_PATH_H

#include "os/fs.h"

/* On Windows a backslash is one too. */
static inline bool path_is_separator(char c)
{
#ifdef _WIN32
    return c == '/' || c == '\\';
#else
    return c == '/';
#endif
}

/* The length of what makes a path absolute: "/", and on Windows also "C:/", "C:" or the "//" before
 * a server's name. Zero for a relative one. */
size_t path_root_length(const char *path);

/* Turns each separator into a slash. */
void path_use_slashes(char *path);

/* The length of the folder part, with its last slash. Zero for a bare name. */
size_t path_folder_length(const char *path);

/* Appends the path of `relative` as seen from the folder that holds `file`. A folder and
 * the ".." after it cancel out only if `fs` has that folder, and not as a link. */
void path_beside(const Fs *fs, Buffer *out, const char *file, const char *relative);

/* The inverse: appends what, beside `file`, names `path`, with slashes so that it can be stored. It
 * goes by spelling, so no ".." or link may be among the folders of `file` that `path` lacks. */
void path_relative_to(Buffer *out, const char *file, const char *path);

/* Ignores letter case. */
bool path_has_extension(const char *path, const char *extension);

/* Whether Windows takes the path's first name for a device, as it does "nul" and "COM1 .txt". */
bool path_is_windows_device(const char *name);

/* Appends "; did you mean 'x'?" if the missing file's folder holds a similar name. */
void path_suggest(const Fs *fs, Buffer *out, const char *missing);

#endif
