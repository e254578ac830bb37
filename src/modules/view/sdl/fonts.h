/* Opens the scene's font, or finds one on the system, and draws text in it. */
#ifndef MODULES_VIEW_SDL_FONTS_H
#define MODULES_VIEW_SDL_FONTS_H

#include "modules/view/assets.h"
#include "modules/view/sdl/text_runs.h"

#include <SDL_ttf.h>

/* With no asset, one of the system's, of fixed width if that is asked for and there is one. The
 * asset must outlive the font. NULL if there is none. */
TTF_Font *font_open(const Asset *asset, bool fixed_width, int size);

/* Takes NULL too. */
void font_close(TTF_Font *font);

enum {
    LARGEST_LETTER = 256
};

/* Text is made at a whole size, and what is larger than the largest is stretched. */
typedef struct FontScale {
    int size;
    double stretch;
} FontScale;

FontScale font_scale_for(double size);

typedef struct OpenFont {
    Asset *asset; /* It holds a reference. NULL is the system's. */
    TTF_Font *ttf;
    int size;
    uint32_t serial; /* No other font of its cache ever has the same. */
} OpenFont;

/* Set `memory` and `fixed_width`, and zero the rest. */
typedef struct FontCache {
    Memory *memory;
    bool fixed_width;
    uint32_t opened;
    ARRAY(OpenFont) all;
} FontCache;

/* It is valid until the cache is next used. NULL after setting *why. */
OpenFont *font_cache_get(FontCache *cache, Asset *asset, const char **why);

/* Closes the fonts that only the cache holds, which a reload has replaced. */
void font_cache_trim(FontCache *cache);
void font_cache_free(FontCache *cache);

/* Of all that decides how a run looks. */
uint64_t font_run_hash(const OpenFont *font, const TextRun *run, int size);

/* The run, shaped, in white. *rise is how many of its rows are above the top of the font's line.
 * NULL if there is nothing to show. */
SDL_Surface *font_render(OpenFont *font, const TextRun *run, int size, int *rise);

/* The width of what font_render would give. */
int font_measure(OpenFont *font, const TextRun *run, int size);

#endif
