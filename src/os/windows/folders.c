#include "os/folders.h"

#include "os/clock.h"
#include "os/disk.h"
#include "os/path.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <windows.h>

enum {
    LONGEST_PATH = 4096
};

static bool add_variable(const char *variable, Buffer *out)
{
    char folder[LONGEST_PATH];
    DWORD length = GetEnvironmentVariableA(variable, folder, sizeof folder);
    if (length == 0 || length >= sizeof folder || path_root_length(folder) == 0) {
        return false;
    }
    path_use_slashes(folder);
    buffer_add(out, folder);
    return true;
}

bool os_user_data_folder(Buffer *out)
{
    return add_variable("XDG_DATA_HOME", out) || add_variable("APPDATA", out);
}

bool os_user_cache_folder(Buffer *out)
{
    return add_variable("XDG_CACHE_HOME", out) || add_variable("LOCALAPPDATA", out);
}

bool os_program_folder(Buffer *out)
{
    char program[LONGEST_PATH];
    DWORD length = GetModuleFileNameA(NULL, program, sizeof program);
    if (length == 0 || length >= sizeof program) {
        return false;
    }
    path_use_slashes(program);
    buffer_append(out, program, path_folder_length(program) - 1);
    return true;
}

bool os_create_temporary_folder(Buffer *out)
{
    char parent[MAX_PATH + 1] = "";
    GetTempPathA(sizeof parent, parent);
    path_use_slashes(parent);
    size_t start = out->length;
    buffer_format(out, "%stessera-%" PRIx64, parent, os_clock_noise());
    errno = out->failed ? ENOMEM : disk_create_folder(out->bytes + start, true);
    return errno == 0;
}
