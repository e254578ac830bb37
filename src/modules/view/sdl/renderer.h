/* Paints pictures with an SDL renderer: a window's, or one that draws into memory. */
#ifndef MODULES_VIEW_SDL_RENDERER_H
#define MODULES_VIEW_SDL_RENDERER_H

#include "modules/view/draw_list.h"
#include "modules/view/sdl/atlas.h"

typedef struct Upload {
    Asset *image;
    SDL_Texture *texture;
} Upload;

typedef struct Renderer {
    Memory *memory;
    SDL_Renderer *renderer;
    bool in_software;
    Atlas atlas;
    ARRAY(Upload) uploads;
    SDL_Rect area; /* Where the last picture went, and how much it was enlarged. */
    double scale;
} Renderer;

/* It borrows the renderer. After a failure it must still be freed. */
bool renderer_init(Renderer *canvas, Memory *memory, SDL_Renderer *renderer, bool fixed_width_font);
void renderer_free(Renderer *canvas);

/* Paints the picture as large as fits, over what is there. Returns why part of it is missing, or
 * NULL. */
const char *renderer_paint(Renderer *canvas, const DrawList *draw_list);

/* Paints the picture's background, with black around it. */
void renderer_clear(Renderer *canvas, const DrawList *draw_list);

#endif
