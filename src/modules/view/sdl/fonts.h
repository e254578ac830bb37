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

/* The run, shaped, in white. *rise is how many of its rows are above the top of the font's line.
 * NULL if there is nothing to show. */
SDL_Surface *font_render(TTF_Font *font, const TextRun *run, int *rise);

#endif
