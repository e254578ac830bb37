#define _XOPEN_SOURCE 700 /* NOLINT: only os asks for POSIX */

#include "os/fonts.h"

#include "base/compiler.h"

#include <glob.h>
#include <stdio.h>

static const char *const FOLDERS[] = {
    "/usr/share/fonts/*/*",     "/usr/share/fonts/*",    "/usr/share/fonts",
    "/usr/local/share/fonts/*", "/System/Library/Fonts", "/System/Library/Fonts/*",
};

/* The best first. */
static const char *const FIXED_NAMES[] = {"DejaVuSansMono.ttf", "*Mono-Regular.ttf", "Menlo.ttc"};
static const char *const NAMES[] = {"DejaVuSans.ttf", "LiberationSans-Regular.ttf",
                                    "NotoSans-Regular.ttf", "Arial.ttf", "*.[ot]tf"};

static void *open_named(const char *name, FontOpener open, void *context)
{
    void *font = NULL;
    for (size_t i = 0; !font && i < COUNT_OF(FOLDERS); i++) {
        char pattern[128];
        snprintf(pattern, sizeof pattern, "%s/%s", FOLDERS[i], name);
        glob_t found = {0};
        if (glob(pattern, 0, NULL, &found) == 0) {
            font = open(found.gl_pathv[0], context);
        }
        globfree(&found);
    }
    return font;
}

void *os_fonts_open_installed(bool fixed_width, FontOpener open, void *context)
{
    void *font = NULL;
    for (size_t i = 0; fixed_width && !font && i < COUNT_OF(FIXED_NAMES); i++) {
        font = open_named(FIXED_NAMES[i], open, context);
    }
    for (size_t i = 0; !font && i < COUNT_OF(NAMES); i++) {
        font = open_named(NAMES[i], open, context);
    }
    return font;
}
