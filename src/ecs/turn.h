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
    bool declined;  /* The runner sets this if the turn is to count as not taken. */
    Random *random; /* For a random order. */
    Cursor cursor;
    Sequence sequence;
    Cursor unfinished; /* For `changed`: the matches that aren't yet known to be done with. */
};

static inline Turn turn_begin(World *world, System *system, double dt)
{
    return (Turn){.world = world,
                  .system = system,
                  .dt = dt,
                  .events_due = system->inbox.events.count,
                  .removals_due = NOT_FOUND,
                  .random = &world->random};
}

/* Valid until the store next changes. NULL at the end. */
const PendingRemoval *turn_next_removed(Turn *turn);

/* False when memory ran out. */
bool turn_begin_added(Turn *turn);
Entity turn_next_added(Turn *turn);

/* Valid for the rest of the turn. NULL at the end. */
const Event *turn_next_event(Turn *turn);

/* Points the turn's cursor at the aspect's matches, as `changed` and `order_by` would have them.
 * False when memory ran out. */
bool turn_begin_each(Turn *turn);

/* `changed` must see each entity as its visit left it, before another's can write to it. A runner
 * that takes whole words from the cursor calls these around each visit that may write to others. */
void turn_finish_below(Turn *turn, uint32_t slot);
void turn_finish_visit(Turn *turn, uint32_t slot);

/* A runner calls this before it takes the rest by cursor_next, which then sees to that itself.
 * False when memory ran out. */
bool turn_go_one_by_one(Turn *turn);

/* For a loop that reached its end. False if memory ran out on the way. */
bool turn_end_each(Turn *turn);

#endif
