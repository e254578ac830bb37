/* The system's own files. Saves, recordings and editors' files are always there. */
#ifndef OS_DISK_H
#define OS_DISK_H

#include "os/fs.h"

#include <stdio.h>

extern const Fs DISK_FS;

/* Appends the absolute path, with slashes, and with no symbolic link in it. Returns an errno. */
int disk_real_path(const char *path, Buffer *out);

/* Whether the name is taken, even by a link that leads nowhere. */
bool disk_has(const char *path);

bool disk_is_read_only(const char *path);

/* NULL after setting errno. */
FILE *disk_open_to_read(const char *path);

/* Opens a file that must not exist yet, for writing. NULL after setting errno. */
FILE *disk_create_file(const char *path, bool is_program);

/* Waits until what was written would outlast a power cut. Returns an errno. */
int disk_sync(FILE *stream);

/* Takes a file or a folder, and returns an errno. `to` must not exist. */
int disk_rename(const char *from, const char *to);

/* Renames a file over any that is at `to`, so as to outlast a power cut. Returns an errno. */
int disk_replace(const char *from, const char *to);

/* Takes a file or an empty folder. Returns an errno. */
int disk_remove(const char *path);

/* Returns an errno. */
int disk_create_folder(const char *path, bool is_private);

/* Creates the folder that holds `path`, and those above it. Returns an errno. */
int disk_create_folders_for(Memory *memory, const char *path);

/* The same, for only their owner to enter, as XDG asks of a user's data. */
int disk_create_private_folders_for(Memory *memory, const char *path);

#endif
