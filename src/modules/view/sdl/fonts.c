/* Opens a scene's font or the system's, keeps them open, and has SDL_ttf shape text. */
#include "modules/view/sdl/fonts.h"

#include "base/hash.h"
#include "os/fonts.h"

#include <math.h>

enum {
    FIRST_SIZE = 16
};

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

FontScale font_scale_for(double size)
{
    return (FontScale){(int)fmin(fmax(floor(size + 0.5), 1), LARGEST_LETTER),
                       fmax(size / LARGEST_LETTER, 1)};
}

OpenFont *font_cache_get(FontCache *cache, Asset *asset, const char **why)
{
    for (uint32_t i = 0; i < cache->all.count; i++) {
        if (cache->all.items[i].asset == asset) {
            return &cache->all.items[i];
        }
    }
    if (!ARRAY_RESERVE(cache->memory, cache->all, cache->all.count + 1)) {
        *why = "out of memory";
        return NULL;
    }
    TTF_Font *ttf = font_open(asset, cache->fixed_width, FIRST_SIZE);
    if (!ttf) {
        *why = "there is no font on this system; name a font file in Window.font";
        return NULL;
    }
    if (asset) {
        asset->references++;
    }
    OpenFont *font = &cache->all.items[cache->all.count++];
    *font = (OpenFont){asset, ttf, FIRST_SIZE, cache->opened++};
    return font;
}

static void close_at(FontCache *cache, uint32_t index)
{
    font_close(cache->all.items[index].ttf);
    assets_release(cache->all.items[index].asset);
    cache->all.items[index] = cache->all.items[--cache->all.count];
}

void font_cache_trim(FontCache *cache)
{
    for (uint32_t i = cache->all.count; i-- > 0;) {
        const Asset *asset = cache->all.items[i].asset;
        if (asset && asset->references == 1) {
            close_at(cache, i);
        }
    }
}

void font_cache_free(FontCache *cache)
{
    while (cache->all.count > 0) {
        close_at(cache, 0);
    }
    mem_free(cache->all.items);
}

uint64_t font_run_hash(const OpenFont *font, const TextRun *run, int size)
{
    uint64_t style =
        (uint64_t)run->script << 32 | (uint64_t)size << 1 | text_run_is_right_to_left(run);
    return hash_string(hash_word(hash_word(0, font->serial), style), run->text);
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

static TTF_Font *set_up_for(OpenFont *font, const TextRun *run, int size)
{
    ASSERT(size > 0 && size <= LARGEST_LETTER);
    if (size != font->size) {
        TTF_SetFontSize(font->ttf, size);
        font->size = size;
    }
    uint32_t tag = run->script;
    const char script[] = {(char)(tag >> 24), (char)(tag >> 16), (char)(tag >> 8), (char)tag, '\0'};
    TTF_SetFontScriptName(font->ttf, script);
    TTF_SetFontDirection(font->ttf,
                         text_run_is_right_to_left(run) ? TTF_DIRECTION_RTL : TTF_DIRECTION_LTR);
    return font->ttf;
}

SDL_Surface *font_render(OpenFont *font, const TextRun *run, int size, int *rise)
{
    TTF_Font *ttf = set_up_for(font, run, size);
    SDL_Surface *surface = render(ttf, run->text, TTF_STYLE_NORMAL);
    *rise = 0;
    if (surface && surface->h > TTF_FontHeight(ttf)) {
        *rise = SDL_min(rise_of(ttf, run->text), surface->h - TTF_FontHeight(ttf));
    }
    return surface;
}

int font_measure(OpenFont *font, const TextRun *run, int size)
{
    int width = 0;
    TTF_SizeUTF8(set_up_for(font, run, size), run->text, &width, NULL);
    return width;
}
