/* Fills any polygon, concave or crossing itself, a row of pixels at a time. No pixel is painted
 * twice, so a translucent one is even. */
#ifndef MODULES_VIEW_SDL_SCANLINES_H
#define MODULES_VIEW_SDL_SCANLINES_H

#include "modules/view/draw_list.h"

#include <SDL.h>

/* The room that filling needs. Empty when zeroed. */
typedef struct Scanlines {
    ARRAY(Point) corners; /* The caller sets these, in the target's pixels. */
    ARRAY(struct Crossing) crossings;
} Scanlines;

/* In the renderer's draw color. With an outline above zero, it fills only what is within that
 * distance of an edge. False when memory ran out. */
bool scanlines_fill(Scanlines *scanlines, Memory *memory, SDL_Renderer *renderer,
                    const SDL_Rect *bounds, double outline);
void scanlines_free(Scanlines *scanlines);

#endif
