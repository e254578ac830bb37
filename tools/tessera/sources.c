#include "sources.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/* As a save, a recording, a dump or a trace does. */
static bool starts_as_output(const char *path)
{
    char head[64] = "";
    FILE *file = fopen(path, "r");
    if (file) {
        head[fread(head, 1, sizeof head - 1, file)] = '\0';
        fclose(file);
    }
    return strstr(head, "\ntessera: save") || strstr(head, "\nseed: ") ||
           strstr(head, "\"tick\"") || strstr(head, "\"traceEvents\"");
}

bool looks_like_source(const char *path)
{
    struct stat status;
    const char *extension = strrchr(path, '.');
    if (!extension || stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0) {
        return false;
    }
    bool is_yaml = strcasecmp(extension, ".yaml") == 0 || strcasecmp(extension, ".yml") == 0;
    return is_yaml ? !starts_as_output(path) : strcasecmp(extension, ".lua") == 0;
}
