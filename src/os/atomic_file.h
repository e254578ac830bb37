/* Replaces a file all at once: the new one is written beside it, synced and renamed over it. If
 * anything fails or the process dies, the old one is still there, whole.
 *
 * What can't be replaced is written straight to: a device, a pipe, or a descriptor that the process
 * was given, such as /dev/stdout. */
#ifndef OS_ATOMIC_FILE_H
#define OS_ATOMIC_FILE_H

#include "base/buffer.h"

#include <stdio.h>

enum {
    ATOMIC_FILE_PATH_SIZE = 4096
};

typedef struct AtomicFile {
    FILE *stream;
    char path[ATOMIC_FILE_PATH_SIZE];
    char temporary[ATOMIC_FILE_PATH_SIZE]; /* Empty when writing straight to the path. */
} AtomicFile;

/* These return an errno. A file that was opened must be closed, which keeps it only if `keep`. */
int atomic_file_open(AtomicFile *file, const char *path);
int atomic_file_close(AtomicFile *file, bool keep);

/* Opens, writes and closes. Returns an errno. */
int atomic_file_write(const char *path, const Buffer *bytes);

/* Whether the path stands for a descriptor that the process was given. */
bool atomic_file_is_given(const char *path);

/* For a file that is of use even if it is never finished. It is as fopen with "w", except that a
 * descriptor that the process was given goes on from where it is. */
FILE *atomic_file_open_in_place(const char *path);

#endif
