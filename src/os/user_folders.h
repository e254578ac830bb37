/* Where the system keeps a user's files. */
#ifndef OS_USER_FOLDERS_H
#define OS_USER_FOLDERS_H

#include "base/buffer.h"

/* Appends the folder for programs' data, with no last slash. False if the user has none. */
bool os_user_data_folder(Buffer *out);

#endif
