#include "os/fonts.h"

#include "os/disk.h"
#include "os/folders.h"

void *os_fonts_open_best(bool fixed_width, FontOpener open, void *context)
{
    Buffer path = {.memory = &(Memory){0}};
    void *font = NULL;
    if (os_program_folder(&path)) {
        buffer_format(&path, "/fonts/DejaVuSans%s.ttf", fixed_width ? "Mono" : "");
        font = fs_is_file(&DISK_FS, buffer_string(&path)) ? open(path.bytes, context) : NULL;
    }
    buffer_free(&path);
    return font ? font : os_fonts_open_installed(fixed_width, open, context);
}
