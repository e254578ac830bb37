#include "os/plain_files.h"

#include <errno.h>

FILE *plain_file_open_to_read(const char *path)
{
    return fopen(path, "rb");
}

int plain_file_rename(const char *from, const char *to)
{
    return rename(from, to) == 0 ? 0 : errno;
}
