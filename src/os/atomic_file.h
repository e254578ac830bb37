/* Replaces a file all at once: the new one is written beside it, synced and renamed over it. If
 * anything fails or the process dies, the old one is still there, whole. */
#ifndef OS_ATOMIC_FILE_H
#define OS_ATOMIC_FILE_H

#include "base/buffer.h"

#include <stdio.h>

typedef struct AtomicFile {
    FILE *stream;
    Buffer path;
    Buffer temporary; /* Empty when writing straight to a device or a pipe. */
} AtomicFile;

/* These return an errno. A file that was opened must be closed, which keeps it only if `keep`. */
int atomic_file_open(AtomicFile *file, Memory *memory, const char *path);
int atomic_file_close(AtomicFile *file, bool keep);

#endif
