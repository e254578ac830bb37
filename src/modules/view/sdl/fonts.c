/* Opens a scene's font or the system's, one at a time, and has SDL_ttf shape text. */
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

static SDL_Surface *render(TTF_Font *font, const char *text, int style)
{
    TTF_SetFontStyle(font, style);
    return TTF_RenderUTF8_Blended(font, text, (SDL_Color){255, 255, 255, 255});
}

/* The row at which striking the text through starts to change it, or else -1. */
static int row_of_strike(TTF_Font *font, const char *text)
{
    SDL_Surface *struck = render(font, text, TTF_STYLE_STRIKETHROUGH);
    SDL_Surface *plain = render(font, text, TTF_STYLE_NORMAL);
    int found = -1;
    for (int y = 0; struck && plain && found < 0 && y < plain->h; y++) {
        if (SDL_memcmp((const char *)plain->pixels + (ptrdiff_t)y * plain->pitch,
                       (const char *)struck->pixels + (ptrdiff_t)y * struck->pitch,
                       (size_t)plain->w * plain->format->BytesPerPixel) != 0) {
            found = y;
        }
    }
    SDL_FreeSurface(struck);
    SDL_FreeSurface(plain);
    return found;
}

/* SDL_ttf moves text down to make room for a tall accent, and doesn't say how far. Glyphs' metrics
 * can't tell either, since shaping stacks marks. But its line through the text moves as far. */
static int rise_of(TTF_Font *font, const char *text)
{
    int usual = row_of_strike(font, " ");
    return usual < 0 ? 0 : SDL_max(row_of_strike(font, text) - usual, 0);
}

SDL_Surface *font_render(TTF_Font *font, const TextRun *run, int *rise)
{
    uint32_t tag = run->script;
    const char script[] = {(char)(tag >> 24), (char)(tag >> 16), (char)(tag >> 8), (char)tag, '\0'};
    TTF_SetFontScriptName(font, script);
    TTF_SetFontDirection(font,
                         text_run_is_right_to_left(run) ? TTF_DIRECTION_RTL : TTF_DIRECTION_LTR);
    SDL_Surface *surface = render(font, run->text, TTF_STYLE_NORMAL);
    *rise = 0;
    if (surface && surface->h > TTF_FontHeight(font)) {
        *rise = SDL_min(rise_of(font, run->text), surface->h - TTF_FontHeight(font));
    }
    return surface;
}
