#include "os/fonts.h"

#include "os/folders.h"

static void *open_own(bool fixed_width, FontOpener open, void *context)
{
    Buffer path = {.memory = &(Memory){0}};
    void *font = NULL;
    if (os_program_folder(&path)) {
        buffer_format(&path, "/fonts/DejaVuSans%s.ttf", fixed_width ? "Mono" : "");
        font = path.failed ? NULL : open(path.bytes, context);
    }
    buffer_free(&path);
    return font;
}

void *os_fonts_open_best(bool fixed_width, FontOpener open, void *context)
{
    void *font = open_own(fixed_width, open, context);
    font = font ? font : os_fonts_open_installed(fixed_width, open, context);
    /* An export has only the one, and must show its errors on a system that has none. */
    return font || !fixed_width ? font : open_own(false, open, context);
}
