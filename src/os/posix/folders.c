#define _XOPEN_SOURCE 700 /* NOLINT: only os asks for POSIX */

#include "os/folders.h"

#include "os/path.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static bool user_folder(const char *variable, const char *within_home, Buffer *out)
{
    const char *named = getenv(variable);
    if (named && named[0] == '/') {
        buffer_add(out, named);
        return true;
    }
    const char *home = getenv("HOME");
    if (home && home[0] != '\0') {
        buffer_format(out, "%s/%s", home, within_home);
        return true;
    }
    return false;
}

bool os_user_data_folder(Buffer *out)
{
    return user_folder("XDG_DATA_HOME", ".local/share", out);
}

bool os_user_cache_folder(Buffer *out)
{
    return user_folder("XDG_CACHE_HOME", ".cache", out);
}

bool os_program_folder(Buffer *out)
{
    char program[PATH_MAX] = "";
    if (readlink("/proc/self/exe", program, sizeof program - 1) <= 0) {
        return false;
    }
    buffer_append(out, program, path_folder_length(program) - 1);
    return true;
}

bool os_create_temporary_folder(Buffer *out)
{
    const char *parent = getenv("TMPDIR");
    size_t start = out->length;
    buffer_format(out, "%s/tessera-XXXXXX", parent && parent[0] == '/' ? parent : "/tmp");
    return !out->failed && mkdtemp(out->bytes + start);
}
