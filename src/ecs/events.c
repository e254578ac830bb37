/* Events, inboxes and the queue of delayed events. */
#include "ecs/events.h"

#include <stdlib.h>
#include <string.h>

Event *event_create(Memory *memory, const Schema *schema, Entity target, Value payload)
{
    Event *event = mem_alloc_fixed(memory, sizeof *event);
    if (!event) {
        value_release(&schema->record, payload);
        return NULL;
    }
    *event = (Event){.references = 1, .schema = schema, .target = target, .payload = payload};
    return event;
}

void event_release(Event *event)
{
    if (event && --event->references == 0) {
        value_release(&event->schema->record, event->payload);
        mem_free(event);
    }
}

bool inbox_add(Inbox *inbox, Memory *memory, Event *event)
{
    if (!ARRAY_PUSH(memory, inbox->events, event)) {
        return false;
    }
    event->references++;
    return true;
}

void inbox_forget_delivered(Inbox *inbox)
{
    if (inbox->delivered == 0) {
        return;
    }
    Event **events = inbox->events.items;
    for (uint32_t i = 0; i < inbox->delivered; i++) {
        event_release(events[i]);
    }
    inbox->events.count -= inbox->delivered;
    memmove(events, events + inbox->delivered, inbox->events.count * sizeof(Event *));
    inbox->delivered = 0;
}

void inbox_free(Inbox *inbox)
{
    inbox->delivered = inbox->events.count;
    inbox_forget_delivered(inbox);
    mem_free(inbox->events.items);
    *inbox = (Inbox){0};
}

static bool comes_before(const Event *a, const Event *b)
{
    return a->due != b->due ? a->due < b->due : a->sequence < b->sequence;
}

bool event_queue_add(EventQueue *queue, Memory *memory, Event *event, uint64_t due)
{
    if (!ARRAY_PUSH(memory, queue->heap, event)) {
        return false;
    }
    event->references++;
    event->due = due;
    event->sequence = queue->sent++;
    Event **heap = queue->heap.items;
    uint32_t at = queue->heap.count - 1;
    for (; at > 0 && comes_before(event, heap[(at - 1) / 2]); at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = event;
    return true;
}

Event *event_queue_due(const EventQueue *queue, uint64_t clock)
{
    Event *first = queue->heap.count > 0 ? queue->heap.items[0] : NULL;
    return first && first->due <= clock ? first : NULL;
}

void event_queue_drop_first(EventQueue *queue)
{
    ASSERT(queue->heap.count > 0);
    Event **heap = queue->heap.items;
    Event *first = heap[0];
    size_t count = --queue->heap.count;
    Event *sinking = heap[count];
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = child * 2 + 1) {
        if (child + 1 < count && comes_before(heap[child + 1], heap[child])) {
            child++;
        }
        if (!comes_before(heap[child], sinking)) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = sinking;
    event_release(first);
}

static int compare_events(const void *left, const void *right)
{
    const Event *a = *(Event *const *)left;
    const Event *b = *(Event *const *)right;
    return comes_before(b, a) - comes_before(a, b);
}

void event_queue_sort(const EventQueue *queue)
{
    if (queue->heap.count > 1) {
        qsort(queue->heap.items, queue->heap.count, sizeof(Event *), compare_events);
    }
}

void event_queue_free(EventQueue *queue)
{
    for (uint32_t i = 0; i < queue->heap.count; i++) {
        event_release(queue->heap.items[i]);
    }
    mem_free(queue->heap.items);
    *queue = (EventQueue){0};
}
