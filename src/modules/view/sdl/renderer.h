/* Paints draw lists with an SDL renderer: a window's, or one that draws into memory. */
#ifndef MODULES_VIEW_SDL_RENDERER_H
#define MODULES_VIEW_SDL_RENDERER_H

#include "modules/view/draw_list.h"
#include "modules/view/sdl/atlas.h"
#include "modules/view/sdl/scanlines.h"

/* An image is cut into tiles if it is larger than a texture can be. */
typedef struct Upload {
    Asset *image;
    SDL_Point corner; /* The tile's, in the image. */
    SDL_Texture *texture;
} Upload;

typedef struct Renderer {
    Memory *memory;
    SDL_Renderer *sdl;
    bool in_software;
    int tile_side;
    Atlas atlas;
    FontCache fonts;
    TextRuns runs;
    Scanlines scanlines;
    ARRAY(Upload) uploads;
    SDL_Rect area; /* Where the last frame went, and how much it was enlarged. */
    double scale;
    double bottom_share; /* Of the target's height, which frames are to keep clear of. */
} Renderer;

/* It borrows `sdl`. After a failure it must still be freed. */
bool renderer_init(Renderer *renderer, Memory *memory, SDL_Renderer *sdl, bool fixed_width_font);
void renderer_free(Renderer *renderer);

/* Paints the draw list as large as fits, over what is there. Returns why part of it is missing, or
 * NULL. */
const char *renderer_paint(Renderer *renderer, const DrawList *draw_list);

/* Paints the draw list's background, with black around it. */
void renderer_clear(Renderer *renderer, const DrawList *draw_list);

#endif
