/* Follows an aspect's net change between one system's turns.
 *
 * `known` holds the living entities that the system has been told match. A known entity that stops
 * matching leaves a pending removal, with a copy of what it was, and stays known until that is
 * delivered: if it matches again by then, nothing has happened. */
#ifndef ECS_TRACKER_H
#define ECS_TRACKER_H

#include "base/idmap.h"
#include "ecs/query.h"

typedef struct LastValues {
    const Schema *schema;
    Value record;
} LastValues;

typedef struct PendingRemoval {
    Entity entity;
    Identity identity;
    ARRAY(LastValues) last;
} PendingRemoval;

struct Tracker {
    Aspect aspect;
    bool keeps_last;
    Bitset known;
    ARRAY(PendingRemoval) removals; /* In the order of their first leaving. */
    uint32_t delivered;             /* That many, at the front, are done with. */
    IdMap positions;                /* From an entity to its removal's position plus one. */
};

/* Has the store tell the tracker of changes from now on. */
bool tracker_attach(Tracker *tracker, Store *store);
void tracker_free(Tracker *tracker);

bool tracker_before_toggle(Tracker *tracker, const Store *store, uint32_t slot, uint32_t component);
bool tracker_before_hide(Tracker *tracker, const Store *store, uint32_t slot);
bool tracker_before_destroy(Tracker *tracker, const Store *store, uint32_t slot);

/* After the aspect changed: notes each known entity that no longer matches. */
bool tracker_sweep(Tracker *tracker, const Store *store);

/* The entity's pending removal, emptied, or a new one. NULL when memory ran out. */
PendingRemoval *tracker_open_removal(Tracker *tracker, Memory *memory, Entity entity);

/* The next removal, among the first `limit`, that is a net change. It is valid until the store
 * next changes. NULL at the end, when those delivered are forgotten. */
const PendingRemoval *tracker_next_removal(Tracker *tracker, const Store *store, uint32_t limit);

#endif
