/* Images for the view's tests. Colors are 0xrrggbb. */
#ifndef TESTS_PIXELS_H
#define TESTS_PIXELS_H

#include "support/support.h"

enum {
    BLACK = 0,
    RED = 0xff0000,
    GREEN = 0x00ff00,
    BLUE = 0x0000ff,
    YELLOW = 0xffff00,
};

/* Writes a PNG of squares, each of one color, that many to a row. */
void write_sheet(const char *path, int side, int columns, const uint32_t *colors, int count);

/* A tenth of a second of a steady level, as a WAV. */
void write_sound(const char *path, int16_t level);

#endif
