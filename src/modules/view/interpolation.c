#include "modules/view/interpolation.h"

#include "modules/transform/transform.h"

#include <math.h>

/* A move is a teleport if it is this many pixels more than twice what the entity's pace explains.
 */
static const double LEAP = 24;

static Pose pose_now(const Motion *motion, uint32_t slot)
{
    const Pool *positions = motion->positions;
    return (Pose){
        {pool_get(positions, slot, FIELD_X).real, pool_get(positions, slot, FIELD_Y).real},
        pool_get(positions, slot, FIELD_ANGLE).real};
}

static double length_of(double x, double y)
{
    return sqrt(x * x + y * y);
}

static double pace_now(const Motion *motion, uint32_t slot)
{
    const Pool *velocities = motion->velocities;
    return pool_has(velocities, slot) ? length_of(pool_get(velocities, slot, FIELD_X).real,
                                                  pool_get(velocities, slot, FIELD_Y).real) /
                                            motion->world->clock.rate
                                      : 0;
}

static const Past *past_of(const Motion *motion, uint32_t slot)
{
    const Past *past = slot < motion->pasts.capacity ? &motion->pasts.items[slot] : NULL;
    return past && past->tick == motion->world->clock.tick - 1 &&
                   past->entity == store_entity(&motion->world->store, slot)
               ? past
               : NULL;
}

static double distance_from(const Past *past, Pose now)
{
    return past ? length_of(now.at.x - past->pose.at.x, now.at.y - past->pose.at.y) : 0;
}

void motion_remember(Motion *motion)
{
    const Store *store = &motion->world->store;
    if (!ARRAY_RESERVE(store->memory, motion->pasts, store->entities.slots.count)) {
        return;
    }
    BITSET_EACH (slot, &motion->positions->present) {
        Pose now = pose_now(motion, slot);
        double pace = fmax(pace_now(motion, slot), distance_from(past_of(motion, slot), now));
        motion->pasts.items[slot] =
            (Past){store_entity(store, slot), motion->world->clock.tick, now, pace};
    }
}

Pose motion_pose(const Motion *motion, uint32_t slot, double progress)
{
    Pose now = pose_now(motion, slot);
    const Past *past = progress < 1 ? past_of(motion, slot) : NULL;
    bool travelled =
        past && distance_from(past, now) <= LEAP + 2 * fmax(past->pace, pace_now(motion, slot));
    if (!travelled) {
        return now;
    }
    double left = 1 - progress;
    double turn = now.angle - past->pose.angle;
    return (Pose){{now.at.x - (now.at.x - past->pose.at.x) * left,
                   now.at.y - (now.at.y - past->pose.at.y) * left},
                  now.angle - (fabs(turn) > 180 ? remainder(turn, 360) : turn) * left};
}
