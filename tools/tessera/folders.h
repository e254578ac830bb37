/* Whole folders on the disk, and the paths in them. */
#ifndef TESSERA_FOLDERS_H
#define TESSERA_FOLDERS_H

#include "os/disk.h"

/* An empty one. The command doesn't count what it holds. */
Buffer folders_buffer(void);

/* Puts "folder/name" in the buffer, and returns it. */
const char *folders_join(Buffer *path, const char *folder, const char *name);

/* Prints why that can't be done, unless the errno is zero, which it returns true for. */
bool folders_check(int error, const char *verb, const char *path);

/* `name` is relative to the folder that is being walked. False stops the walk. */
typedef bool (*FolderVisitor)(void *user, const char *name, bool is_folder);

/* Visits all beneath the folder whose names don't start with a dot, folders before what they hold.
 */
bool folders_walk(const char *folder, FolderVisitor visit, void *user);

/* Makes the folders above it, and never writes over a file. False after printing why not. */
bool folders_write_file(const char *path, const Buffer *bytes, bool is_program);
bool folders_read_file(const char *path, Buffer *bytes);

/* Removes all that it holds. */
void folders_empty(const char *folder);

#endif
