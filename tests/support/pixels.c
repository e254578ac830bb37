#include "support/pixels.h"

#include <SDL_image.h>

void write_sheet(const char *path, int side, int columns, const uint32_t *colors, int count)
{
    SDL_Surface *sheet = SDL_CreateRGBSurfaceWithFormat(0, side * columns, side * (count / columns),
                                                        32, SDL_PIXELFORMAT_RGB888);
    assert_non_null(sheet);
    for (int i = 0; i < count; i++) {
        SDL_FillRect(sheet, &(SDL_Rect){i % columns * side, i / columns * side, side, side},
                     colors[i]);
    }
    assert_int_equal(IMG_SavePNG(sheet, path), 0);
    SDL_FreeSurface(sheet);
}

void write_sound(const char *path, int16_t level)
{
    enum {
        RATE = 44100,
        SAMPLES = RATE / 10,
        HEADER_BYTES = 36
    };
    SDL_RWops *file = SDL_RWFromFile(path, "wb");
    assert_non_null(file);
    SDL_RWwrite(file, "RIFF", 4, 1);
    SDL_WriteLE32(file, HEADER_BYTES + 2 * SAMPLES);
    SDL_RWwrite(file, "WAVEfmt \x10\0\0\0\1\0\1\0", 16, 1); /* Plain samples, one channel. */
    SDL_WriteLE32(file, RATE);
    SDL_WriteLE32(file, 2 * RATE);
    SDL_RWwrite(file, "\2\0\x10\0data", 8, 1); /* Of 16 bits. */
    SDL_WriteLE32(file, 2 * SAMPLES);
    for (int i = 0; i < SAMPLES; i++) {
        SDL_WriteLE16(file, (Uint16)level);
    }
    assert_int_equal(SDL_RWclose(file), 0);
}
