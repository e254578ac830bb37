/* The window's timeline. While it is open the host runs no steps, and it moves the world itself.
 * Events only say where to: the move is made once for each frame, however many came. */
#ifndef RUNTIME_WINDOW_TIMELINE_H
#define RUNTIME_WINDOW_TIMELINE_H

#include "modules/view/window.h"
#include "runtime/window/trail.h"

typedef enum Move {
    MOVE_NONE,
    MOVE_TO_GOAL,
    MOVE_TO_EDIT,
} Move;

/* Closed when zeroed. */
typedef struct Timeline {
    bool is_open;
    bool is_dragging;
    bool is_looping;
    bool closes;                 /* After the next move. */
    tess_window_request request; /* For the host, who has yet to hear of it. */
    Move move;
    int64_t goal;
    int64_t loop_start;
    double lag;     /* The seconds that the loop has yet to run. */
    double waited;  /* By the move, for an edit to be applied. */
    uint64_t edits; /* The history's count, as last seen. */
    Trail trail;
    Buffer error;        /* Why the last move failed. The loop stands still while there is one. */
    const char *refusal; /* Why it didn't open, */
    double refusal_left; /* and for how many seconds more that is shown. */
} Timeline;

void timeline_free(Timeline *timeline);
void timeline_open(Timeline *timeline, tess_world *world);

/* For an open timeline. True if the event is no longer the game's. `size` is the window's, and the
 * key is one that has gone down. */
bool timeline_take_mouse(Timeline *timeline, const tess_world *world, Point size,
                         const WindowEvent *event);
bool timeline_take_key(Timeline *timeline, tess_world *world, const WindowEvent *event);

/* Tells the host, once, that it has opened or closed. */
tess_window_request timeline_next_request(Timeline *timeline);

/* Before each frame, within a public call. It keeps its errors to itself. While `is_held`, the
 * loop waits at its start, so that what is written then counts for all of it. */
void timeline_advance(Timeline *timeline, tess_world *world, Entity selection, bool is_held,
                      double dt);

/* For an open timeline: how far through the last tick things are to be shown. */
double timeline_progress(const Timeline *timeline, const tess_world *world);

void timeline_draw_trail(const Timeline *timeline, const tess_world *world, DrawList *draw_list);

/* What is to be shown as an error: its own, or else the host's. */
const char *timeline_error(const Timeline *timeline, const char *hosts);

/* The bar along the window's bottom, in timeline_bar.c. */
enum {
    TIMELINE_BAR_HEIGHT = 64
};

/* Returns its height, which is zero while it is closed. */
double timeline_draw_bar(const Timeline *timeline, const tess_world *world, DrawList *overlay);
int64_t timeline_place_at(const tess_world *world, double width, double x);

#endif
