/* One entity's path through the history, under today's files and under those before the last edit.
 * It starts as the snapshots have it, and each step that is run again corrects its point. */
#ifndef RUNTIME_WINDOW_TRAIL_H
#define RUNTIME_WINDOW_TRAIL_H

#include "modules/view/draw_list.h"
#include "runtime/runtime.h"

typedef struct TrailPoint {
    Point now;
    Point before;
    bool has_now;
    bool has_before;
} TrailPoint;

/* Empty when zeroed. */
typedef struct Trail {
    Entity entity;
    int64_t era;
    int64_t first;
    bool is_whole;            /* Today's path has reached the end. */
    ARRAY(TrailPoint) points; /* One for each place from `first` to the history's end. */
} Trail;

void trail_free(Trail *trail);

/* Starts afresh unless it is that entity's already. Zero, or a lack of memory, leaves it empty. */
void trail_follow(Trail *trail, tess_world *world, Entity entity);

/* Takes the point of the place that the world is at. */
void trail_record(Trail *trail, const tess_world *world);

/* Today's path becomes the earlier one, unless it has yet to reach the end. */
void trail_note_edit(Trail *trail);

/* From that place on. The draw list's transform must be the camera's. */
void trail_draw(const Trail *trail, int64_t from, DrawList *draw_list);

#endif
