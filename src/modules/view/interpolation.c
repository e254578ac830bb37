/* Blends between two ticks' poses, unless the move was a teleport. */
#include "modules/view/interpolation.h"

#include "modules/transform_fields.h"

#include <math.h>

/* A move is a teleport if it is this many pixels more than twice what its pace explains. */
static const double LEAP = 24;

static inline double real_at(const Pool *pool, uint32_t field, uint32_t row)
{
    ASSERT(pool->columns[field].kind == KIND_FLOAT);
    return ((const double *)pool->columns[field].cells)[row];
}

static inline DrawPose pose_at(const Pool *positions, uint32_t row)
{
    return (DrawPose){{real_at(positions, POSITION_X, row), real_at(positions, POSITION_Y, row)},
                      real_at(positions, POSITION_ANGLE, row)};
}

static inline DrawPose pose_now(const Interpolation *interpolation, uint32_t slot)
{
    return pose_at(interpolation->positions, pool_row(interpolation->positions, slot));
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
    uint32_t row = pool_row(velocities, slot);
    double speed =
        length_of(real_at(velocities, VELOCITY_X, row), real_at(velocities, VELOCITY_Y, row));
    return speed / interpolation->world->clock.rate;
}

static const PreviousPose *previous_of(const Interpolation *interpolation, uint32_t slot)
{
    if (slot >= interpolation->previous.capacity) {
        return NULL;
    }
    const World *world = interpolation->world;
    const PreviousPose *previous = &interpolation->previous.items[slot];
    if (interpolation->tick != world->clock.tick - 1 ||
        previous->entity != store_entity(&world->store, slot)) {
        return NULL;
    }
    return previous;
}

static double distance_from(const PreviousPose *previous, DrawPose now)
{
    return previous ? length_of(now.at.x - previous->pose.at.x, now.at.y - previous->pose.at.y) : 0;
}

static void remember_row(Interpolation *interpolation, uint32_t row)
{
    const World *world = interpolation->world;
    uint32_t slot = interpolation->positions->slots[row];
    if (!pool_has(interpolation->positions, slot)) {
        interpolation->previous.items[slot].entity = 0;
        return;
    }
    DrawPose now = pose_at(interpolation->positions, row);
    double pace =
        fmax(pace_now(interpolation, slot), distance_from(previous_of(interpolation, slot), now));
    interpolation->previous.items[slot] =
        (PreviousPose){store_entity(&world->store, slot), world->clock.tick, now, pace};
}

void interpolation_remember(Interpolation *interpolation)
{
    const Store *store = &interpolation->world->store;
    WrittenRows *written = &interpolation->written;
    if (!ARRAY_RESERVE(store->memory, interpolation->previous, store->entities.slots.count) ||
        !written_rows_look(written, store->memory)) {
        return;
    }
    BITSET_EACH (chunk, &written->chunks) {
        uint32_t end = written_rows_end(written, chunk);
        for (uint32_t row = written_rows_first(chunk); row < end; row++) {
            remember_row(interpolation, row);
        }
    }
    interpolation->tick = interpolation->world->clock.tick;
}

void interpolation_free(Interpolation *interpolation)
{
    mem_free(interpolation->previous.items);
    written_rows_free(&interpolation->written);
}

static bool has_travelled(const Interpolation *interpolation, uint32_t slot,
                          const PreviousPose *previous, DrawPose now)
{
    double distance = distance_from(previous, now);
    if (distance <= LEAP) {
        return true;
    }
    double pace_before = previous->tick == interpolation->tick ? previous->pace : 0;
    return distance <= LEAP + 2 * fmax(pace_before, pace_now(interpolation, slot));
}

double interpolation_lag(const Interpolation *interpolation, uint32_t slot)
{
    return distance_from(previous_of(interpolation, slot), pose_now(interpolation, slot));
}

DrawPose interpolation_pose(const Interpolation *interpolation, uint32_t slot, double progress)
{
    ASSERT(pool_has(interpolation->positions, slot));
    DrawPose now = pose_now(interpolation, slot);
    const PreviousPose *previous = progress < 1 ? previous_of(interpolation, slot) : NULL;
    if (!previous || !has_travelled(interpolation, slot, previous, now)) {
        return now;
    }
    double left = 1 - progress;
    double turn = now.angle - previous->pose.angle;
    return (DrawPose){{now.at.x - (now.at.x - previous->pose.at.x) * left,
                       now.at.y - (now.at.y - previous->pose.at.y) * left},
                      now.angle - (fabs(turn) > 180 ? remainder(turn, 360) : turn) * left};
}
