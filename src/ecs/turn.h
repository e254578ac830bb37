/* One turn of one system. Its runner pulls what is due, stage by stage, in the order of the
 * functions below. Each item counts as delivered once it is pulled, and nothing here needs ending,
 * so a runner may stop at any point: the rest waits for the next turn. */
#ifndef ECS_TURN_H
#define ECS_TURN_H

#include "ecs/cursor.h"
#include "ecs/world.h"

struct Turn {
    World *world;
    System *system;
    double dt;
    uint32_t events_due;
    uint32_t removals_due;
    Cursor cursor;
};

static inline Turn turn_begin(World *world, System *system, double dt)
{
    return (Turn){.world = world,
                  .system = system,
                  .dt = dt,
                  .events_due = system->inbox.events.count,
                  .removals_due = NOT_FOUND};
}

/* Valid until the store next changes. NULL at the end. */
const PendingRemoval *turn_next_removed(Turn *turn);

/* False when memory ran out. */
bool turn_begin_added(Turn *turn);
Entity turn_next_added(Turn *turn);

/* Valid for the rest of the turn. NULL at the end. */
const Event *turn_next_event(Turn *turn);

/* Points the turn's cursor at the aspect's matches. False when memory ran out. */
bool turn_begin_each(Turn *turn);

#endif
