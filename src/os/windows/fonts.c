#include "os/fonts.h"

#include <stdio.h>
#include <windows.h>

static void *open_named(const char *name, FontOpener open, void *context)
{
    char windows[MAX_PATH] = "";
    char path[2 * MAX_PATH];
    GetWindowsDirectoryA(windows, sizeof windows);
    snprintf(path, sizeof path, "%s/Fonts/%s", windows, name);
    return open(path, context);
}

void *os_fonts_open_installed(bool fixed_width, FontOpener open, void *context)
{
    void *font = fixed_width ? open_named("consola.ttf", open, context) : NULL;
    return font ? font : open_named("arial.ttf", open, context);
}
