/* Blends between two ticks' poses, unless the move was a teleport. */
#include "modules/view/interpolation.h"

#include "modules/transform_fields.h"

#include <math.h>

/* A move is a teleport if it is this many pixels more than twice what its pace explains. */
static const double LEAP = 24;

static DrawPose pose_now(const Interpolation *interpolation, uint32_t slot)
{
    const Pool *positions = interpolation->positions;
    return (DrawPose){
        {pool_get(positions, slot, POSITION_X).real, pool_get(positions, slot, POSITION_Y).real},
        pool_get(positions, slot, POSITION_ANGLE).real};
}

static double length_of(double x, double y)
{
    return sqrt(x * x + y * y);
}

static double pace_now(const Interpolation *interpolation, uint32_t slot)
{
    const Pool *velocities = interpolation->velocities;
    if (!pool_has(velocities, slot)) {
        return 0;
    }
    double speed = length_of(pool_get(velocities, slot, VELOCITY_X).real,
                             pool_get(velocities, slot, VELOCITY_Y).real);
    return speed / interpolation->world->clock.rate;
}

static const PreviousPose *previous_of(const Interpolation *interpolation, uint32_t slot)
{
    if (slot >= interpolation->previous.capacity) {
        return NULL;
    }
    const World *world = interpolation->world;
    const PreviousPose *previous = &interpolation->previous.items[slot];
    if (previous->tick != world->clock.tick - 1 ||
        previous->entity != store_entity(&world->store, slot)) {
        return NULL;
    }
    return previous;
}

static double distance_from(const PreviousPose *previous, DrawPose now)
{
    return previous ? length_of(now.at.x - previous->pose.at.x, now.at.y - previous->pose.at.y) : 0;
}

void interpolation_remember(Interpolation *interpolation)
{
    const Store *store = &interpolation->world->store;
    if (!ARRAY_RESERVE(store->memory, interpolation->previous, store->entities.slots.count)) {
        return;
    }
    BITSET_EACH (slot, &interpolation->positions->present) {
        DrawPose now = pose_now(interpolation, slot);
        double pace = fmax(pace_now(interpolation, slot),
                           distance_from(previous_of(interpolation, slot), now));
        interpolation->previous.items[slot] =
            (PreviousPose){store_entity(store, slot), interpolation->world->clock.tick, now, pace};
    }
}

DrawPose interpolation_pose(const Interpolation *interpolation, uint32_t slot, double progress)
{
    ASSERT(pool_has(interpolation->positions, slot));
    DrawPose now = pose_now(interpolation, slot);
    const PreviousPose *previous = progress < 1 ? previous_of(interpolation, slot) : NULL;
    bool travelled = previous && distance_from(previous, now) <=
                                     LEAP + 2 * fmax(previous->pace, pace_now(interpolation, slot));
    if (!travelled) {
        return now;
    }
    double left = 1 - progress;
    double turn = now.angle - previous->pose.angle;
    return (DrawPose){{now.at.x - (now.at.x - previous->pose.at.x) * left,
                       now.at.y - (now.at.y - previous->pose.at.y) * left},
                      now.angle - (fabs(turn) > 180 ? remainder(turn, 360) : turn) * left};
}
