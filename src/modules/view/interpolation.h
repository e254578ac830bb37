/* Where things were before the last tick, so that a frame can show them on their way. */
#ifndef MODULES_VIEW_INTERPOLATION_H
#define MODULES_VIEW_INTERPOLATION_H

#include "modules/view/draw_list.h"
#include "modules/view/written_rows.h"

typedef struct DrawPose {
    Point at;
    double angle;
} DrawPose;

/* It is taken again only if the Position was written, and so stays right for what keeps still. */
typedef struct PreviousPose {
    Entity entity;
    int64_t tick; /* When it was taken. The pace is for that tick alone. */
    DrawPose pose;
    double pace; /* Pixels a tick: its Velocity's, or how far it had just moved if that is more. */
} PreviousPose;

typedef struct Interpolation {
    const World *world;
    const Pool *positions;
    const Pool *velocities;
    ARRAY(PreviousPose) previous; /* By slot. */
    WrittenRows written;          /* Of `positions`. */
    int64_t tick;                 /* When `previous` was brought up to date. */
} Interpolation;

/* For just before a tick. With no memory for it, things are shown where they are. */
void interpolation_remember(Interpolation *interpolation);
void interpolation_free(Interpolation *interpolation);

/* The pose of a slot with a Position, `progress` of the way through the last tick. What has just
 * been spawned or teleported is at its end at once. */
DrawPose interpolation_pose(const Interpolation *interpolation, uint32_t slot, double progress);

/* The farthest from its Position that the slot may be shown, until that is next written. */
double interpolation_lag(const Interpolation *interpolation, uint32_t slot);

#endif
