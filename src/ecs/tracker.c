#include "ecs/tracker.h"

#include <string.h>

bool tracker_attach(Tracker *tracker, Store *store)
{
    for (uint32_t i = 0; i < tracker->aspect.count; i++) {
        if (aspect_step_has_component(tracker->aspect.steps[i])) {
            store->components[tracker->aspect.steps[i].component].tracked = true;
        }
    }
    return ARRAY_PUSH(store->memory, store->trackers, tracker);
}

static void empty_departure(Departure *departure)
{
    for (uint32_t i = 0; i < departure->last.count; i++) {
        const Keepsake *keepsake = &departure->last.items[i];
        value_release(&keepsake->schema->record, keepsake->record);
    }
    mem_free(departure->last.items);
    identity_release(departure->identity);
    *departure = (Departure){.entity = departure->entity};
}

void tracker_free(Tracker *tracker)
{
    for (uint32_t i = 0; i < tracker->departures.count; i++) {
        empty_departure(&tracker->departures.items[i]);
    }
    mem_free(tracker->departures.items);
    idmap_free(&tracker->positions);
    bitset_free(&tracker->known);
    *tracker = (Tracker){0};
}

static Departure *waiting_departure(const Tracker *tracker, Entity entity)
{
    uint32_t position = idmap_get(&tracker->positions, entity);
    return position > tracker->delivered ? &tracker->departures.items[position - 1] : NULL;
}

Departure *tracker_open_departure(Tracker *tracker, Memory *memory, Entity entity)
{
    Departure *departure = waiting_departure(tracker, entity);
    if (departure) {
        empty_departure(departure);
        return departure;
    }
    uint32_t position = tracker->departures.count + 1;
    if (!ARRAY_RESERVE(memory, tracker->departures, position) ||
        !idmap_put(&tracker->positions, memory, entity, position)) {
        return NULL;
    }
    departure = &tracker->departures.items[tracker->departures.count++];
    *departure = (Departure){.entity = entity};
    return departure;
}

static bool note_departure(Tracker *tracker, const Store *store, uint32_t slot)
{
    Memory *memory = store->memory;
    Departure *departure = tracker_open_departure(tracker, memory, store_entity(store, slot));
    if (!departure || !tracker->keeps_last) {
        return departure != NULL;
    }
    if (store->identify && !store->identify(store->namer, slot, &departure->identity)) {
        return false;
    }
    for (const Pool *pool = NULL; (pool = store_next_component(store, slot, pool));) {
        if (!aspect_lists(tracker->aspect, pool->schema->index)) {
            continue;
        }
        Keepsake keepsake = {.schema = pool->schema};
        if (!ARRAY_RESERVE(memory, departure->last, departure->last.count + 1) ||
            !pool_copy_record(pool, memory, pool_row(pool, slot), &keepsake.record)) {
            return false;
        }
        departure->last.items[departure->last.count++] = keepsake;
    }
    return true;
}

static bool is_member(const Tracker *tracker, const Store *store, uint32_t slot)
{
    return bitset_has(&tracker->known, slot) && query_matches(store, tracker->aspect, slot);
}

bool tracker_before_toggle(Tracker *tracker, const Store *store, uint32_t slot, uint32_t component)
{
    return !is_member(tracker, store, slot) ||
           query_matches_toggled(store, tracker->aspect, slot, component) ||
           note_departure(tracker, store, slot);
}

bool tracker_before_destroy(Tracker *tracker, const Store *store, uint32_t slot)
{
    return !is_member(tracker, store, slot) || note_departure(tracker, store, slot);
}

bool tracker_sweep(Tracker *tracker, const Store *store)
{
    BITSET_EACH (slot, &tracker->known) {
        if (!query_matches(store, tracker->aspect, slot) &&
            !waiting_departure(tracker, store_entity(store, slot)) &&
            !note_departure(tracker, store, slot)) {
            return false;
        }
    }
    return true;
}

/* With no memory for a new index the delivered ones stay, empty, until the next time. */
static void forget_delivered(Tracker *tracker, Memory *memory)
{
    uint32_t delivered = tracker->delivered;
    uint32_t waiting = tracker->departures.count - delivered;
    Departure *departures = tracker->departures.items;
    for (uint32_t i = 0; i < delivered; i++) {
        empty_departure(&departures[i]);
    }
    IdMap positions = {0};
    for (uint32_t i = 0; i < waiting; i++) {
        if (!idmap_put(&positions, memory, departures[delivered + i].entity, i + 1)) {
            idmap_free(&positions);
            return;
        }
    }
    memmove(departures, departures + delivered, waiting * sizeof *departures);
    idmap_free(&tracker->positions);
    tracker->positions = positions;
    tracker->departures.count = waiting;
    tracker->delivered = 0;
}

const Departure *tracker_next_departure(Tracker *tracker, const Store *store, uint32_t limit)
{
    while (tracker->delivered < limit) {
        const Departure *departure = &tracker->departures.items[tracker->delivered++];
        uint32_t slot = entity_slot(departure->entity);
        if (!store_alive(store, departure->entity)) {
            return departure;
        }
        if (!query_matches(store, tracker->aspect, slot)) {
            bitset_remove(&tracker->known, slot);
            return departure;
        }
    }
    if (tracker->delivered > 0) {
        forget_delivered(tracker, store->memory);
    }
    return NULL;
}
