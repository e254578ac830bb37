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

static bool begin_sequence(Turn *turn)
{
    System *system = turn->system;
    OrderedSlots *ordered = &turn->world->ordered;
    if (!order_list(ordered, &turn->cursor, system->spec->order, turn->random)) {
        return false;
    }
    turn->sequence = (Sequence){.slots = ordered->slots.items, .count = ordered->slots.count};
    if (change_filter_is_used(&system->filter)) {
        turn->sequence.filter = &system->filter;
    }
    turn->cursor.sequence = &turn->sequence;
    return true;
}

bool turn_begin_each(Turn *turn)
{
    System *system = turn->system;
    Matches *matches = &turn->world->matches;
    if (!begin_loop(turn, NULL)) {
        return false;
    }
    if (change_filter_is_used(&system->filter)) {
        if (!change_filter_narrow(&system->filter, matches)) {
            return false;
        }
        turn->cursor =
            cursor_over(turn->cursor.store, turn->cursor.aspect, matches->items, matches->count);
        turn->unfinished = turn->cursor;
    }
    return system->spec->order.kind == ORDER_BY_SLOT || begin_sequence(turn);
}

static bool filters_words(const Turn *turn)
{
    return change_filter_is_used(&turn->system->filter) && !turn->cursor.sequence;
}

/* Nothing has changed the structure since the runner passed them, so those that match are those
 * that it did. */
void turn_finish_below(Turn *turn, uint32_t slot)
{
    Cursor *unfinished = &turn->unfinished;
    while (filters_words(turn) && cursor_load_word(unfinished)) {
        uint32_t done = unfinished->base + ctz64(unfinished->bits);
        if (done >= slot) {
            return;
        }
        unfinished->bits &= unfinished->bits - 1;
        if (cursor_still_matches(unfinished, done)) {
            change_filter_remember(&turn->system->filter, done);
        }
    }
}

void turn_finish_visit(Turn *turn, uint32_t slot)
{
    if (!filters_words(turn)) {
        return;
    }
    Cursor *unfinished = &turn->unfinished;
    ASSERT(unfinished->bits != 0 && unfinished->base + ctz64(unfinished->bits) == slot);
    unfinished->bits &= unfinished->bits - 1;
    if (bitset_has(&turn->world->store.entities.alive, slot)) {
        change_filter_remember(&turn->system->filter, slot);
    }
}

bool turn_go_one_by_one(Turn *turn)
{
    if (!filters_words(turn)) {
        return true;
    }
    Cursor *cursor = &turn->cursor;
    turn_finish_below(turn,
                      cursor_load_word(cursor) ? cursor->base + ctz64(cursor->bits) : UINT32_MAX);
    return begin_sequence(turn);
}

bool turn_end_each(Turn *turn)
{
    ChangeFilter *filter = &turn->system->filter;
    if (turn->cursor.structure_version != turn->world->store.structure_version) {
        change_filter_keep_matches(filter, turn->cursor.aspect);
    }
    return !filter->out_of_memory;
}
