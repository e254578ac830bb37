/* Opens a scene's font or the system's, one at a time. */
#include "modules/view/sdl/fonts.h"

#include "os/fonts.h"

/* All fonts share one FreeType library, and worlds may be on different threads. */
static SDL_SpinLock opening;

static void *open_file(const char *path, void *size)
{
    return TTF_OpenFont(path, *(const int *)size);
}

static TTF_Font *open_any(const Asset *asset, bool fixed_width, int size)
{
    if (asset) {
        return TTF_OpenFontRW(SDL_RWFromConstMem(asset->bytes.bytes, (int)asset->bytes.length),
                              true, size);
    }
    return os_fonts_open_best(fixed_width, open_file, &size);
}

TTF_Font *font_open(const Asset *asset, bool fixed_width, int size)
{
    SDL_AtomicLock(&opening);
    TTF_Font *font = NULL;
    if (TTF_Init() == 0) {
        font = open_any(asset, fixed_width, size);
        if (!font) {
            TTF_Quit();
        }
    }
    SDL_AtomicUnlock(&opening);
    return font;
}

void font_close(TTF_Font *font)
{
    if (font) {
        SDL_AtomicLock(&opening);
        TTF_CloseFont(font);
        TTF_Quit();
        SDL_AtomicUnlock(&opening);
    }
}
