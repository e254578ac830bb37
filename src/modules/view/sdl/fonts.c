/* Searches the usual folders for a font, and opens fonts one at a time. */
#include "modules/view/sdl/fonts.h"

#include <glob.h>

/* All fonts share one FreeType library, and worlds may be on different threads. */
static SDL_SpinLock opening;

static const char *const FOLDERS[] = {
    "/usr/share/fonts/*/*",     "/usr/share/fonts/*",    "/usr/share/fonts",
    "/usr/local/share/fonts/*", "/System/Library/Fonts", "/System/Library/Fonts/*",
};

/* The best first. */
static const char *const FIXED_NAMES[] = {"DejaVuSansMono.ttf", "*Mono-Regular.ttf", "Menlo.ttc"};
static const char *const NAMES[] = {"DejaVuSans.ttf", "LiberationSans-Regular.ttf",
                                    "NotoSans-Regular.ttf", "Arial.ttf", "*.[ot]tf"};

static TTF_Font *open_first(const char *const *names, size_t count, int size)
{
    TTF_Font *font = NULL;
    for (size_t i = 0; !font && i < count * COUNT_OF(FOLDERS); i++) {
        char pattern[128];
        SDL_snprintf(pattern, sizeof pattern, "%s/%s", FOLDERS[i % COUNT_OF(FOLDERS)],
                     names[i / COUNT_OF(FOLDERS)]);
        glob_t found = {0};
        if (glob(pattern, 0, NULL, &found) == 0) {
            font = TTF_OpenFont(found.gl_pathv[0], size);
        }
        globfree(&found);
    }
    return font;
}

static TTF_Font *open_any(const Asset *asset, bool fixed_width, int size)
{
    if (asset) {
        return TTF_OpenFontRW(SDL_RWFromConstMem(asset->bytes.bytes, (int)asset->bytes.length),
                              true, size);
    }
    if (fixed_width) {
        TTF_Font *font = open_first(FIXED_NAMES, COUNT_OF(FIXED_NAMES), size);
        if (font) {
            return font;
        }
    }
    return open_first(NAMES, COUNT_OF(NAMES), size);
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
