/* What the C library does with the system's files. */
#ifndef OS_PLAIN_FILES_H
#define OS_PLAIN_FILES_H

#include <stdio.h>

/* NULL after setting errno. */
FILE *plain_file_open_to_read(const char *path);

/* Takes a file or a folder, and returns an errno. `to` must not exist. */
int plain_file_rename(const char *from, const char *to);

#endif
