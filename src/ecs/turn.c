/* Hands a system what is due in its turn. */
#include "ecs/turn.h"

const PendingRemoval *turn_next_removed(Turn *turn)
{
    Tracker *tracker = &turn->system->tracker;
    if (turn->removals_due == NOT_FOUND) {
        turn->removals_due = tracker->removals.count;
    }
    return tracker_next_removal(tracker, &turn->world->store, turn->removals_due);
}

static bool begin_loop(Turn *turn, const Bitset *excluded)
{
    World *world = turn->world;
    Aspect aspect = turn->system->spec->aspect;
    if (!query_snapshot(&world->store, aspect, excluded, &world->matches)) {
        return false;
    }
    turn->cursor = cursor_over(&world->store, aspect, world->matches.items, world->matches.count);
    return true;
}

bool turn_begin_added(Turn *turn)
{
    const Store *store = &turn->world->store;
    Bitset *known = &turn->system->tracker.known;
    if (!bitset_reserve(known, store->memory, store->entities.slots.count)) {
        return false;
    }
    return begin_loop(turn, known);
}

Entity turn_next_added(Turn *turn)
{
    uint32_t slot = cursor_next(&turn->cursor);
    if (slot != 0) {
        bitset_add(&turn->system->tracker.known, slot);
    }
    return store_entity(&turn->world->store, slot);
}

const Event *turn_next_event(Turn *turn)
{
    const Store *store = &turn->world->store;
    Aspect aspect = turn->system->spec->aspect;
    Inbox *inbox = &turn->system->inbox;
    while (inbox->delivered < turn->events_due) {
        const Event *event = inbox->events.items[inbox->delivered++];
        if (aspect.count == 0 || event->target == 0 ||
            (store_alive(store, event->target) &&
             query_matches(store, aspect, entity_slot(event->target)))) {
            return event;
        }
    }
    return NULL;
}

bool turn_begin_each(Turn *turn)
{
    return begin_loop(turn, NULL);
}
