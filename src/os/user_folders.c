#include "os/user_folders.h"

#include <stdlib.h>

bool os_user_data_folder(Buffer *out)
{
    const char *data_home = getenv("XDG_DATA_HOME");
    if (data_home && data_home[0] == '/') {
        buffer_add(out, data_home);
        return true;
    }
    const char *home = getenv("HOME");
    if (home && home[0] != '\0') {
        buffer_format(out, "%s/.local/share", home);
        return true;
    }
    return false;
}
