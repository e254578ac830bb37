/* Points, lines and boxes against what is solid. */
#ifndef MODULES_TILEMAP_SWEEP_H
#define MODULES_TILEMAP_SWEEP_H

#include "modules/tilemap/solids.h"

typedef struct Slide {
    Point at;
    Point normal; /* Each of the two is -1, 0 or 1. */
} Slide;

/* Whether a query wants the shapes of that entity. */
typedef struct SolidFilter {
    bool (*wants)(void *context, Entity entity); /* NULL wants all. */
    void *context;
} SolidFilter;

bool sweep_point(const Solids *solids, Point point, Passable passable);

SolidHit sweep_line(const Solids *solids, Point from, Point to, Passable passable,
                    SolidFilter filter);

/* Moves a box across and then down, each as far as it can go. What it starts inside doesn't stop
 * it, so it can get out. */
Slide sweep_box(const Solids *solids, Point centre, Point size, Point motion, Passable passable);

#endif
