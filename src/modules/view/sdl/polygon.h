/* Fills convex polygons of any size. SDL's own rasteriser overflows far outside its target, so
 * they are clipped first. */
#ifndef MODULES_VIEW_SDL_POLYGON_H
#define MODULES_VIEW_SDL_POLYGON_H

#include "modules/view/draw_list.h"

#include <SDL.h>

enum {
    MOST_CORNERS = 180
};

void polygon_fill(SDL_Renderer *renderer, const SDL_Rect *bounds, const Point *corners, int count,
                  SDL_Color color);

#endif
