/* Adds the maps' layers and tile objects to the view's frames. */
#ifndef MODULES_TILEMAP_DRAW_H
#define MODULES_TILEMAP_DRAW_H

#include "modules/tilemap/edits.h"
#include "modules/view/view.h"

typedef struct DrawnPart {
    const MapPart *part;
    uint32_t slot;
} DrawnPart;

typedef struct MapPainter {
    View *view; /* NULL in a scene without one. */
    const Edits *edits;
    const Pool *layers, *objects;
    ARRAY(DrawnPart) parts; /* Scratch. */
} MapPainter;

/* Loads the map's images, and reports those that can't be. */
void draw_preload_map(const MapPainter *painter, const Map *map);

/* The part of the world that the frame shows, under the list's present transform. */
Bounds draw_area_seen(const DrawList *draw_list);

/* The view's Scenery, with the painter for its context. */
void draw_maps(void *context, double progress);

#endif
