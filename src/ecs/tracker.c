/* Keeps the pending removals of one system. */
#include "ecs/tracker.h"

#include <string.h>

bool tracker_attach(Tracker *tracker, Store *store)
{
    for (uint32_t i = 0; i < tracker->aspect.count; i++) {
        if (aspect_step_has_component(tracker->aspect.steps[i])) {
            store->components[tracker->aspect.steps[i].component].tracked = true;
        }
    }
    if (!ARRAY_PUSH(store->memory, store->sets_of_living, &tracker->known)) {
        return false;
    }
    return ARRAY_PUSH(store->memory, store->trackers, tracker);
}

static void empty_removal(PendingRemoval *removal)
{
    for (uint32_t i = 0; i < removal->last.count; i++) {
        const LastValues *last_values = &removal->last.items[i];
        value_release(&last_values->schema->record, last_values->record);
    }
    mem_free(removal->last.items);
    identity_release(removal->identity);
    *removal = (PendingRemoval){.entity = removal->entity};
}

void tracker_free(Tracker *tracker)
{
    for (uint32_t i = 0; i < tracker->removals.count; i++) {
        empty_removal(&tracker->removals.items[i]);
    }
    mem_free(tracker->removals.items);
    idmap_free(&tracker->positions);
    bitset_free(&tracker->known);
    *tracker = (Tracker){0};
}

static PendingRemoval *waiting_removal(const Tracker *tracker, Entity entity)
{
    uint32_t position = idmap_get(&tracker->positions, entity);
    return position > tracker->delivered ? &tracker->removals.items[position - 1] : NULL;
}

PendingRemoval *tracker_open_removal(Tracker *tracker, Memory *memory, Entity entity)
{
    PendingRemoval *removal = waiting_removal(tracker, entity);
    if (removal) {
        empty_removal(removal);
        return removal;
    }
    uint32_t position = tracker->removals.count + 1;
    if (!ARRAY_RESERVE(memory, tracker->removals, position) ||
        !idmap_put(&tracker->positions, memory, entity, position)) {
        return NULL;
    }
    removal = &tracker->removals.items[tracker->removals.count++];
    *removal = (PendingRemoval){.entity = entity};
    return removal;
}

static bool note_removal(Tracker *tracker, const Store *store, uint32_t slot)
{
    Memory *memory = store->memory;
    PendingRemoval *removal = tracker_open_removal(tracker, memory, store_entity(store, slot));
    if (!removal || !tracker->keeps_last) {
        return removal != NULL;
    }
    if (store->identify && !store->identify(store->namer, slot, &removal->identity)) {
        return false;
    }
    for (const Pool *pool = NULL; (pool = store_next_component(store, slot, pool));) {
        if (!aspect_lists(tracker->aspect, pool->schema->index)) {
            continue;
        }
        LastValues last_values = {.schema = pool->schema};
        if (!ARRAY_RESERVE(memory, removal->last, removal->last.count + 1) ||
            !pool_copy_record(pool, memory, pool_row(pool, slot), &last_values.record)) {
            return false;
        }
        removal->last.items[removal->last.count++] = last_values;
    }
    return true;
}

static bool is_member(const Tracker *tracker, const Store *store, uint32_t slot)
{
    return bitset_has(&tracker->known, slot) && query_matches(store, tracker->aspect, slot);
}

bool tracker_before_toggle(Tracker *tracker, const Store *store, uint32_t slot, uint32_t component)
{
    if (!is_member(tracker, store, slot) ||
        query_matches_toggled(store, tracker->aspect, slot, component)) {
        return true;
    }
    return note_removal(tracker, store, slot);
}

bool tracker_before_hide(Tracker *tracker, const Store *store, uint32_t slot)
{
    if (!is_member(tracker, store, slot) || query_matches_hidden(store, tracker->aspect, slot)) {
        return true;
    }
    return note_removal(tracker, store, slot);
}

bool tracker_before_destroy(Tracker *tracker, const Store *store, uint32_t slot)
{
    if (!is_member(tracker, store, slot)) {
        return true;
    }
    return note_removal(tracker, store, slot);
}

bool tracker_sweep(Tracker *tracker, const Store *store)
{
    BITSET_EACH (slot, &tracker->known) {
        if (!query_matches(store, tracker->aspect, slot) &&
            !waiting_removal(tracker, store_entity(store, slot)) &&
            !note_removal(tracker, store, slot)) {
            return false;
        }
    }
    return true;
}

/* With no memory for a new index the delivered ones stay, empty, until the next time. */
static void forget_delivered(Tracker *tracker, Memory *memory)
{
    uint32_t delivered = tracker->delivered;
    uint32_t waiting = tracker->removals.count - delivered;
    PendingRemoval *removals = tracker->removals.items;
    for (uint32_t i = 0; i < delivered; i++) {
        empty_removal(&removals[i]);
    }
    IdMap positions = {0};
    for (uint32_t i = 0; i < waiting; i++) {
        if (!idmap_put(&positions, memory, removals[delivered + i].entity, i + 1)) {
            idmap_free(&positions);
            return;
        }
    }
    memmove(removals, removals + delivered, waiting * sizeof *removals);
    idmap_free(&tracker->positions);
    tracker->positions = positions;
    tracker->removals.count = waiting;
    tracker->delivered = 0;
}

const PendingRemoval *tracker_next_removal(Tracker *tracker, const Store *store, uint32_t limit)
{
    while (tracker->delivered < limit) {
        const PendingRemoval *removal = &tracker->removals.items[tracker->delivered++];
        uint32_t slot = entity_slot(removal->entity);
        if (!store_alive(store, removal->entity)) {
            return removal;
        }
        if (!query_matches(store, tracker->aspect, slot)) {
            bitset_remove(&tracker->known, slot);
            return removal;
        }
    }
    if (tracker->delivered > 0) {
        forget_delivered(tracker, store->memory);
    }
    return NULL;
}
