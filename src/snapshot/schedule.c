/* The clock, the systems, the events and the tweens, both ways. */
#include "snapshot/sections.h"

static void pack_event(Packer *packer, const Event *event)
{
    pack_count(packer, event->schema->index);
    PACK(packer, event->target);
    pack_value(packer, &event->schema->record, event->payload);
}

/* The caller must give it an owner before anything else can fail. */
static Event *unpack_event(Unpacker *unpacker, const Store *store)
{
    const Schema *schema = store->catalog->schemas[SCHEMA_EVENT].items[unpack_count(unpacker)];
    Entity target;
    UNPACK(unpacker, target);
    Event *event =
        event_create(store->memory, schema, target, unpack_value(unpacker, &schema->record));
    unpack_require(unpacker, event != NULL);
    return event;
}

/* One event may wait in many inboxes. The first has it in full, after a zero, and the others have
 * its number. */
typedef struct EventNumbers {
    IdMap by_address; /* For those with several references. */
    uint32_t count;
} EventNumbers;

typedef ARRAY(Event *) NumberedEvents;

static void pack_inbox(Packer *packer, const Inbox *inbox, EventNumbers *numbers)
{
    pack_count(packer, inbox->events.count - inbox->delivered);
    for (uint32_t i = inbox->delivered; i < inbox->events.count; i++) {
        const Event *event = inbox->events.items[i];
        uint32_t number = idmap_get(&numbers->by_address, (uintptr_t)event);
        pack_count(packer, number);
        if (number != 0) {
            continue;
        }
        pack_event(packer, event);
        numbers->count++;
        if (event->references > 1 && !idmap_put(&numbers->by_address, packer->writer.memory,
                                                (uintptr_t)event, numbers->count)) {
            packer->writer.failed = true;
        }
    }
}

static void unpack_inbox(Unpacker *unpacker, const Store *store, Inbox *inbox,
                         NumberedEvents *events)
{
    uint32_t count = unpack_count(unpacker);
    unpack_require(unpacker, ARRAY_RESERVE(store->memory, inbox->events, count));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t number = unpack_count(unpacker);
        if (number != 0) {
            ASSERT(number <= events->count);
            inbox_add(inbox, store->memory, events->items[number - 1]);
            continue;
        }
        Event *event = unpack_event(unpacker, store);
        inbox->events.items[inbox->events.count++] = event;
        ARENA_PUSH(unpacker->arena, *events, event);
    }
}

static void pack_tracker(Packer *packer, const Tracker *tracker)
{
    pack_bitset(packer, &tracker->known);
    pack_count(packer, tracker->removals.count - tracker->delivered);
    for (uint32_t i = tracker->delivered; i < tracker->removals.count; i++) {
        const PendingRemoval *removal = &tracker->removals.items[i];
        PACK(packer, removal->entity);
        pack_text(packer, removal->identity.name);
        pack_text(packer, removal->identity.prefab);
        pack_count(packer, removal->last.count);
        for (uint32_t j = 0; j < removal->last.count; j++) {
            const LastValues *last_values = &removal->last.items[j];
            pack_count(packer, last_values->schema->index);
            pack_value(packer, &last_values->schema->record, last_values->record);
        }
    }
}

static void unpack_removal(Unpacker *unpacker, const Store *store, Tracker *tracker)
{
    Entity entity;
    UNPACK(unpacker, entity);
    PendingRemoval *removal = tracker_open_removal(tracker, store->memory, entity);
    unpack_require(unpacker, removal != NULL);
    removal->identity.name = unpack_text(unpacker);
    removal->identity.prefab = unpack_text(unpacker);
    uint32_t count = unpack_count(unpacker);
    unpack_require(unpacker, ARRAY_RESERVE(store->memory, removal->last, count));
    for (uint32_t i = 0; i < count; i++) {
        const Schema *schema = store->components[unpack_count(unpacker)].schema;
        removal->last.items[i] = (LastValues){schema, unpack_value(unpacker, &schema->record)};
        removal->last.count++;
    }
}

static void unpack_tracker(Unpacker *unpacker, const Store *store, Tracker *tracker)
{
    unpack_bitset(unpacker, &tracker->known);
    for (uint32_t left = unpack_count(unpacker); left > 0; left--) {
        unpack_removal(unpacker, store, tracker);
    }
}

static void pack_remembered(Packer *packer, const ChangeFilter *filter, const Bitset *had,
                            const Column *values)
{
    if (!kind_owns_memory(values->kind)) {
        parts_put_whole(&packer->writer, values->cells,
                        (size_t)filter->capacity * values->cell_size);
        return;
    }
    BITSET_EACH (slot, had) {
        if (bitset_has(&filter->known, slot)) {
            pack_value(packer, values->type, column_get(values, slot));
        }
    }
    pack_end_part(packer);
}

static void unpack_remembered(Unpacker *unpacker, const ChangeFilter *filter, const Bitset *had,
                              const Column *values, uint32_t capacity)
{
    if (!kind_owns_memory(values->kind)) {
        parts_get(&unpacker->reader, values->cells, (size_t)capacity * values->cell_size);
        return;
    }
    BITSET_EACH (slot, had) {
        if (bitset_has(&filter->known, slot)) {
            column_fill(values, slot, unpack_value(unpacker, values->type));
        }
    }
    unpack_end_part(unpacker);
}

static void pack_filter(Packer *packer, const ChangeFilter *filter)
{
    pack_count(packer, filter->capacity);
    pack_bitset(packer, &filter->known);
    for (uint32_t i = 0; i < filter->components.count; i++) {
        const WatchedComponent *component = &filter->components.items[i];
        pack_bitset(packer, &component->had);
        pack_end_part(packer);
        for (uint32_t j = 0; j < component->fields.count; j++) {
            pack_remembered(packer, filter, &component->had, &component->fields.items[j].values);
        }
    }
}

static void unpack_filter(Unpacker *unpacker, ChangeFilter *filter)
{
    uint32_t capacity = unpack_count(unpacker);
    if (capacity > 0) {
        unpack_require(unpacker, change_filter_reserve(filter, capacity - 1));
    }
    unpack_bitset(unpacker, &filter->known);
    for (uint32_t i = 0; i < filter->components.count; i++) {
        WatchedComponent *component = &filter->components.items[i];
        unpack_bitset(unpacker, &component->had);
        for (uint32_t j = 0; j < component->fields.count; j++) {
            unpack_remembered(unpacker, filter, &component->had, &component->fields.items[j].values,
                              capacity);
        }
    }
}

static void pack_retired(Packer *packer, const Schedule *schedule)
{
    pack_count(packer, schedule->retired.count);
    for (uint32_t i = 0; i < schedule->retired.count; i++) {
        const RetiredSystem *retired = &schedule->retired.items[i];
        pack_name(packer, retired->name);
        pack_count(packer, retired->members.count);
        parts_put(&packer->writer, retired->members.items, retired->members.count * sizeof(Entity));
    }
}

static void unpack_retired(Unpacker *unpacker, Schedule *schedule, Memory *memory)
{
    for (uint32_t left = unpack_count(unpacker); left > 0; left--) {
        char *name = unpack_name(unpacker);
        RetiredSystem *retired = schedule_retire(schedule, memory, name);
        mem_free(name);
        uint32_t count = unpack_count(unpacker);
        unpack_require(unpacker, retired && ARRAY_RESERVE(memory, retired->members, count));
        parts_get(&unpacker->reader, retired->members.items, count * sizeof(Entity));
        retired->members.count = count;
    }
}

/* The heap stays as it lies. */
static void pack_queue(Packer *packer, const EventQueue *queue)
{
    PACK(packer, queue->sent);
    pack_count(packer, queue->heap.count);
    for (uint32_t i = 0; i < queue->heap.count; i++) {
        const Event *event = queue->heap.items[i];
        pack_event(packer, event);
        PACK(packer, event->due);
        PACK(packer, event->sequence);
    }
    pack_end_part(packer);
}

static void unpack_queue(Unpacker *unpacker, const Store *store, EventQueue *queue)
{
    UNPACK(unpacker, queue->sent);
    uint32_t count = unpack_count(unpacker);
    unpack_require(unpacker, ARRAY_RESERVE(store->memory, queue->heap, count));
    for (uint32_t i = 0; i < count; i++) {
        Event *event = unpack_event(unpacker, store);
        queue->heap.items[queue->heap.count++] = event;
        UNPACK(unpacker, event->due);
        UNPACK(unpacker, event->sequence);
    }
    unpack_end_part(unpacker);
}

static void pack_tweens(Packer *packer, const World *world)
{
    const Tweens *tweens = &world->tweens;
    for (uint32_t i = 0; i < tweens->list.count; i++) {
        const Tween *tween = &tweens->list.items[i];
        if (!tweens_is_live(&world->store, tween)) {
            continue;
        }
        pack_count(packer, 1);
        PACK(packer, *tween);
        if (tween->on_done) {
            pack_event(packer, tween->on_done);
        }
    }
    pack_count(packer, 0);
    pack_end_part(packer);
}

static void unpack_tweens(Unpacker *unpacker, World *world)
{
    while (unpack_count(unpacker) > 0) {
        Tween tween;
        UNPACK(unpacker, tween);
        if (tween.on_done) {
            tween.on_done = unpack_event(unpacker, &world->store);
        }
        unpack_require(unpacker, tweens_start(&world->tweens, world->store.memory, tween));
    }
    unpack_end_part(unpacker);
}

/* What changes at every tick goes together, in a part of its own. */
static void pack_time(Packer *packer, const World *world)
{
    const Schedule *schedule = &world->schedule;
    PACK(packer, world->clock);
    PACK(packer, world->random);
    PACK(packer, world->seed);
    for (uint32_t i = 0; i < schedule->count; i++) {
        PACK(packer, schedule->systems[i].state);
        pack_count(packer, (uint32_t)(schedule->order[i] - schedule->systems));
    }
    pack_end_part(packer);
}

static void unpack_time(Unpacker *unpacker, World *world)
{
    Schedule *schedule = &world->schedule;
    UNPACK(unpacker, world->clock);
    UNPACK(unpacker, world->random);
    UNPACK(unpacker, world->seed);
    for (uint32_t i = 0; i < schedule->count; i++) {
        UNPACK(unpacker, schedule->systems[i].state);
        schedule->order[i] = &schedule->systems[unpack_count(unpacker)];
    }
}

void pack_schedule(Packer *packer, const World *world)
{
    const Schedule *schedule = &world->schedule;
    pack_time(packer, world);
    EventNumbers numbers = {0};
    for (uint32_t i = 0; i < schedule->count; i++) {
        pack_inbox(packer, &schedule->systems[i].inbox, &numbers);
    }
    idmap_free(&numbers.by_address);
    pack_end_part(packer);
    for (uint32_t i = 0; i < schedule->count; i++) {
        pack_tracker(packer, &schedule->systems[i].tracker);
    }
    pack_retired(packer, schedule);
    pack_end_part(packer);
    for (uint32_t i = 0; i < schedule->count; i++) {
        if (change_filter_is_used(&schedule->systems[i].filter)) {
            pack_filter(packer, &schedule->systems[i].filter);
        }
    }
    pack_queue(packer, &world->queue);
    pack_tweens(packer, world);
}

void unpack_schedule(Unpacker *unpacker, World *world)
{
    Schedule *schedule = &world->schedule;
    unpack_time(unpacker, world);
    NumberedEvents events = {0};
    for (uint32_t i = 0; i < schedule->count; i++) {
        unpack_inbox(unpacker, &world->store, &schedule->systems[i].inbox, &events);
    }
    unpack_end_part(unpacker);
    for (uint32_t i = 0; i < schedule->count; i++) {
        unpack_tracker(unpacker, &world->store, &schedule->systems[i].tracker);
    }
    unpack_retired(unpacker, schedule, world->store.memory);
    unpack_end_part(unpacker);
    for (uint32_t i = 0; i < schedule->count; i++) {
        if (change_filter_is_used(&schedule->systems[i].filter)) {
            unpack_filter(unpacker, &schedule->systems[i].filter);
        }
    }
    unpack_queue(unpacker, &world->store, &world->queue);
    unpack_tweens(unpacker, world);
}
