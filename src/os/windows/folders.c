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

/* The environment is read in UTF-16, since wine's narrow functions don't give it as UTF-8. */
static bool add_absolute_path(const WCHAR *path, Buffer *out)
{
    char narrow[LONGEST_PATH];
    if (!WideCharToMultiByte(CP_UTF8, 0, path, -1, narrow, sizeof narrow, NULL, NULL) ||
        path_root_length(narrow) == 0) {
        return false;
    }
    path_use_slashes(narrow);
    buffer_add(out, narrow);
    return true;
}

static bool add_variable(const WCHAR *variable, Buffer *out)
{
    WCHAR folder[LONGEST_PATH];
    DWORD length = GetEnvironmentVariableW(variable, folder, LONGEST_PATH);
    return length > 0 && length < LONGEST_PATH && add_absolute_path(folder, out);
}

bool os_user_data_folder(Buffer *out)
{
    return add_variable(L"XDG_DATA_HOME", out) || add_variable(L"APPDATA", out);
}

bool os_user_cache_folder(Buffer *out)
{
    return add_variable(L"XDG_CACHE_HOME", out) || add_variable(L"LOCALAPPDATA", out);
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
    WCHAR parent[MAX_PATH + 1] = L"";
    GetTempPathW(MAX_PATH + 1, parent);
    size_t start = out->length;
    add_absolute_path(parent, out);
    buffer_format(out, "tessera-%" PRIx64, os_clock_noise());
    errno = out->failed ? ENOMEM : disk_create_folder(out->bytes + start, true);
    return errno == 0;
}
