/* The system's own files. Saves, recordings and editors' files are always there. */
#ifndef OS_DISK_H
#define OS_DISK_H

#include "os/fs.h"

extern const Fs DISK_FS;

/* Appends the absolute path, with no symbolic link in it. Returns an errno. */
int disk_real_path(const char *path, Buffer *out);

/* Creates the folder that holds `path`, and those above it. Returns an errno. */
int disk_create_folders_for(Memory *memory, const char *path);

/* The same, for only their owner to enter, as XDG asks of a user's data. */
int disk_create_private_folders_for(Memory *memory, const char *path);

#endif
