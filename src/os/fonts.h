/* Finds a font: one that comes with the program, or else one that the system has installed. */
#ifndef OS_FONTS_H
#define OS_FONTS_H

#include <stdbool.h>

/* Returns the font in that file, or NULL. */
typedef void *(*FontOpener)(const char *path, void *context);

/* Offers font files, the best first, until one opens. NULL if none does. */
void *os_fonts_open_best(bool fixed_width, FontOpener open, void *context);

/* The same, among the system's alone. */
void *os_fonts_open_installed(bool fixed_width, FontOpener open, void *context);

#endif
