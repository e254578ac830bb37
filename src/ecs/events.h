/* Events wait in a queue until they are due, and then in the inbox of each system that handles
 * them. So each handler gets each event once, however seldom its system has a turn. */
#ifndef ECS_EVENTS_H
#define ECS_EVENTS_H

#include "types/catalog.h"

typedef struct Event {
    uint32_t references;
    const Schema *schema;
    Entity target; /* Or zero. */
    Value payload; /* A record, which no one changes. */
    uint64_t due;  /* By the world's clock. */
    uint64_t sequence;
} Event;

/* Takes over the payload, even when it fails. */
Event *event_create(Memory *memory, const Schema *schema, Entity target, Value payload);
void event_release(Event *event);

typedef struct Inbox {
    ARRAY(Event *) events;
    uint32_t delivered; /* That many, at the front, are done with. */
} Inbox;

/* Takes a reference of its own. */
bool inbox_add(Inbox *inbox, Memory *memory, Event *event);
void inbox_forget_delivered(Inbox *inbox);
void inbox_free(Inbox *inbox);

/* A binary heap by due tick, then by the order of sending. */
typedef struct EventQueue {
    ARRAY(Event *) heap;
    uint64_t sent;
} EventQueue;

/* Takes a reference of its own. */
bool event_queue_add(EventQueue *queue, Memory *memory, Event *event, uint64_t due);

/* The earliest event if it is due by `clock`, else NULL. */
Event *event_queue_due(const EventQueue *queue, uint64_t clock);
void event_queue_drop_first(EventQueue *queue);

/* Puts the heap into the order of delivery, which is still a heap. */
void event_queue_sort(const EventQueue *queue);
void event_queue_free(EventQueue *queue);

#endif
