/* Where things were before the last tick, so that a frame can show them on their way. */
#ifndef MODULES_VIEW_INTERPOLATION_H
#define MODULES_VIEW_INTERPOLATION_H

#include "modules/view/draw_list.h"

typedef struct Pose {
    Point at;
    double angle;
} Pose;

typedef struct Past {
    Entity entity;
    int64_t tick;
    Pose pose;
    double pace; /* Pixels a tick: its Velocity's, or how far it had just moved if that is more. */
} Past;

typedef struct Motion {
    const World *world;
    const Pool *positions;
    const Pool *velocities;
    ARRAY(Past) pasts; /* By slot. */
} Motion;

/* For just before a tick. With no memory for it, things are shown where they are. */
void motion_remember(Motion *motion);

/* The pose of a slot with a Position, `progress` of the way through the last tick. What has just
 * been spawned or teleported is at its end at once. */
Pose motion_pose(const Motion *motion, uint32_t slot, double progress);

#endif
