/* Opens the scene's font, or finds one on the system. */
#ifndef MODULES_VIEW_SDL_FONTS_H
#define MODULES_VIEW_SDL_FONTS_H

#include "modules/view/assets.h"

#include <SDL_ttf.h>

/* With no asset, one of the system's, of fixed width if that is asked for and there is one. The
 * asset must outlive the font. NULL if there is none. */
TTF_Font *font_open(const Asset *asset, bool fixed_width, int size);

/* Takes NULL too. */
void font_close(TTF_Font *font);

#endif
