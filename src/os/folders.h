/* Where the system keeps things. Each function appends a folder with no last slash, or returns
 * false if there is none. */
#ifndef OS_FOLDERS_H
#define OS_FOLDERS_H

#include "base/buffer.h"

/* For programs' data. XDG_DATA_HOME names it, on any system. */
bool os_user_data_folder(Buffer *out);

/* For what can be made again. XDG_CACHE_HOME names it, on any system. */
bool os_user_cache_folder(Buffer *out);

/* The one that holds the running program. */
bool os_program_folder(Buffer *out);

/* Makes a new one for temporary files, which the caller removes. False after setting errno. */
bool os_create_temporary_folder(Buffer *out);

#endif
