/* Carries the clock, the pending events and what each system remembers into the new world. */
#include "instance/entity_paths.h"
#include "reload/convert.h"
#include "reload/migration.h"

int64_t migration_rescale(const Migration *migration, int64_t ticks)
{
    const Clock *old = &migration->old->ecs.clock;
    const Clock *next = &migration->next->ecs.clock;
    return old->rate == next->rate ? ticks : clock_ticks_in(next, (double)ticks / old->rate);
}

static void migrate_clock(Migration *migration)
{
    const World *old = &migration->old->ecs;
    World *next = &migration->next->ecs;
    double rate = next->clock.rate;
    next->clock = old->clock;
    next->random = old->random;
    next->seed = old->seed;
    if (rate != old->clock.rate) {
        next->clock.seconds_at_rate_change = clock_seconds(&old->clock);
        next->clock.unpaused_at_rate_change = old->clock.unpaused;
        next->clock.rate = rate;
        buffer_clear(&migration->text);
        buffer_format(&migration->text, "rate %g -> %g", old->clock.rate, rate);
        report_line(&migration->report, &migration->text);
    }
}

/* False, after failing the reload, if it doesn't fit. */
static bool convert_record(Migration *migration, const Schema *old, Value record, const char *what,
                           Value *out)
{
    const Schema *next = migration->successors[old->kind][old->index];
    Conversion result = convert_value(migration, &old->record, &next->record, record, out);
    migration_require(migration, result != CONVERSION_OUT_OF_MEMORY);
    if (result == CONVERSION_INVALID) {
        buffer_clear(&migration->text);
        entity_path_describe_value(migration->old, &old->record, record, &migration->text);
        diag_error(migration->diagnostics, next->place,
                   "%s can't change like this: %s, %s, doesn't fit", next->name, what,
                   buffer_string(&migration->text));
    }
    return result == CONVERTED;
}

Event *migration_convert_event(Migration *migration, const Event *old)
{
    const Schema *schema = migration->successors[SCHEMA_EVENT][old->schema->index];
    Value payload;
    if (!schema) {
        buffer_clear(&migration->text);
        buffer_format(&migration->text, "%s dropped", old->schema->name);
        report_line(&migration->report, &migration->text)->counts[OUTCOME_DISCARDED]++;
        return NULL;
    }
    if (!convert_record(migration, old->schema, old->payload, "a pending event", &payload)) {
        return NULL;
    }
    Event *event = event_create(migration->next->memory, schema, old->target, payload);
    migration_require(migration, event != NULL);
    return event;
}

static void migrate_event_queue(Migration *migration)
{
    const World *old = &migration->old->ecs;
    World *next = &migration->next->ecs;
    event_queue_sort(&old->queue);
    for (uint32_t i = 0; i < old->queue.heap.count; i++) {
        const Event *waiting = old->queue.heap.items[i];
        int64_t wait = (int64_t)waiting->due - old->clock.unpaused;
        wait = wait > 0 ? migration_rescale(migration, wait) : 0;
        Event *event = migration_convert_event(migration, waiting);
        if (!event) {
            continue;
        }
        bool added = event_queue_add(&next->queue, migration->next->memory, event,
                                     (uint64_t)(next->clock.unpaused + wait));
        event_release(event);
        migration_require(migration, added);
    }
}

/* An event that waits in several inboxes is still one event afterwards. */
static void migrate_inbox_event(Migration *migration, const Event *old, Inbox *inbox)
{
    Memory *memory = migration->next->memory;
    uint32_t number = idmap_get(&migration->event_numbers, (uintptr_t)old);
    if (number != 0) {
        migration_require(migration, inbox_add(inbox, memory, migration->events.items[number - 1]));
        return;
    }
    Event *event = migration_convert_event(migration, old);
    if (!event) {
        return;
    }
    bool added = inbox_add(inbox, memory, event);
    event_release(event);
    migration_require(migration, added);
    if (old->references > 1) {
        ARENA_PUSH(&migration->scratch, migration->events, event);
        migration_require(migration, idmap_put(&migration->event_numbers, memory, (uintptr_t)old,
                                               migration->events.count));
    }
}

static void migrate_inbox(Migration *migration, const System *old, System *next)
{
    for (uint32_t i = old->inbox.delivered; i < old->inbox.events.count; i++) {
        const Event *waiting = old->inbox.events.items[i];
        const Schema *schema = migration->successors[SCHEMA_EVENT][waiting->schema->index];
        if (schema && !system_spec_handles(next->spec, schema)) {
            continue;
        }
        migrate_inbox_event(migration, waiting, &next->inbox);
    }
}

static void migrate_removal(Migration *migration, const PendingRemoval *old, Tracker *tracker)
{
    Memory *memory = migration->next->memory;
    PendingRemoval *removal = tracker_open_removal(tracker, memory, old->entity);
    migration_require(migration, removal != NULL);
    migration_require(migration, ARRAY_RESERVE(memory, removal->last, old->last.count));
    removal->identity = identity_retain(old->identity);
    for (uint32_t i = 0; i < old->last.count; i++) {
        const LastValues *last_values = &old->last.items[i];
        LastValues converted = {
            .schema = migration->successors[SCHEMA_COMPONENT][last_values->schema->index]};
        if (converted.schema &&
            convert_record(migration, last_values->schema, last_values->record,
                           "a value that a system's 'removed' has yet to see", &converted.record)) {
            removal->last.items[removal->last.count++] = converted;
        }
    }
}

static void keep_defaults(Migration *migration, PendingRemoval *removal, const Schema *schema)
{
    for (uint32_t i = 0; i < removal->last.count; i++) {
        if (removal->last.items[i].schema == schema) {
            return;
        }
    }
    Memory *memory = migration->next->memory;
    LastValues last_values = {.schema = schema};
    migration_require(migration, ARRAY_RESERVE(memory, removal->last, removal->last.count + 1));
    migration_require(migration, value_default(memory, &schema->record, NULL, &last_values.record));
    removal->last.items[removal->last.count++] = last_values;
}

/* Notes the members that the aspect no longer takes. `removed` may count on each component that the
 * aspect requires, though the aspect is new. */
static void settle_removals(Migration *migration, Tracker *tracker)
{
    const Catalog *catalog = &migration->next->definition->catalog;
    migration_require(migration, tracker_sweep(tracker, &migration->next->ecs.store));
    for (uint32_t i = 0; tracker->keeps_last && i < tracker->aspect.count; i++) {
        AspectStep step = tracker->aspect.steps[i];
        bool required = step.op == ASPECT_WITH && aspect_requires(tracker->aspect, step.component);
        for (uint32_t j = 0; required && j < tracker->removals.count; j++) {
            keep_defaults(migration, &tracker->removals.items[j],
                          catalog->schemas[SCHEMA_COMPONENT].items[step.component]);
        }
    }
}

static void migrate_tracker(Migration *migration, const Tracker *old, Tracker *next)
{
    migration_require(migration, bitset_copy(&next->known, migration->next->memory, &old->known));
    for (uint32_t i = old->delivered; i < old->removals.count; i++) {
        migrate_removal(migration, &old->removals.items[i], next);
    }
    settle_removals(migration, next);
}

static ReportLine *report_system(Migration *migration, const System *system, const char *what)
{
    buffer_clear(&migration->text);
    buffer_format(&migration->text, "system %s %s", system->spec->name, what);
    return report_line(&migration->report, &migration->text);
}

static void migrate_system(Migration *migration, const System *old, System *next)
{
    int64_t now = migration->next->ecs.clock.unpaused;
    next->state = old->state;
    next->state.last_turn = now - migration_rescale(migration, now - old->state.last_turn);
    next->state.start = old->state.start == START_FAILED ? START_DUE : old->state.start;
    next->profile = old->profile;
    if (strcmp(old->spec->name, next->spec->name) != 0) {
        report_system(migration, next,
                      arena_format(&migration->scratch, "renamed from %s", old->spec->name));
    }
    if (old->spec->enabled != next->spec->enabled) {
        next->state.enabled = next->spec->enabled;
        report_system(migration, next, next->spec->enabled ? "enabled" : "disabled");
    }
    next->enabled_this_tick = next->state.enabled;
    migrate_inbox(migration, old, next);
    migration_carry_filter(migration, &old->filter, &next->filter);
    if (system_spec_tracks(next->spec)) {
        migrate_tracker(migration, &old->tracker, &next->tracker);
    }
}

static void bring_back(Migration *migration, const RetiredSystem *retired, System *system)
{
    const Store *store = &migration->next->ecs.store;
    Tracker *tracker = &system->tracker;
    system->state.start = system->spec->phase == PHASE_DRAW ? START_DUE : START_DONE;
    for (uint32_t i = 0; system_spec_tracks(system->spec) && i < retired->members.count; i++) {
        uint32_t slot = entity_slot(retired->members.items[i]);
        if (store_alive(store, retired->members.items[i])) {
            migration_require(migration, bitset_reserve(&tracker->known, store->memory, slot));
            bitset_add(&tracker->known, slot);
        }
    }
    settle_removals(migration, tracker);
}

static RetiredSystem *retire(const Migration *migration, const char *name)
{
    RetiredSystem *retired =
        schedule_retire(&migration->next->ecs.schedule, migration->next->memory, name);
    migration_require(migration, retired != NULL);
    return retired;
}

static void migrate_retired(Migration *migration, const RetiredSystem *old)
{
    System *listed = schedule_find_successor(&migration->next->ecs.schedule, old->name);
    /* With `was` written late, it has already run under its new name. */
    if (listed && !schedule_find_predecessor(&migration->old->ecs.schedule, listed->spec)) {
        bring_back(migration, old, listed);
        return;
    }
    RetiredSystem *next = retire(migration, old->name);
    for (uint32_t i = 0; i < old->members.count; i++) {
        migration_require(
            migration, ARRAY_PUSH(migration->next->memory, next->members, old->members.items[i]));
    }
}

static void remove_system(Migration *migration, const System *system)
{
    ReportLine *line = report_system(migration, system, "removed");
    line->counts[OUTCOME_EVENTS_DISCARDED] = system->inbox.events.count - system->inbox.delivered;
    if (!system_has_started(system)) {
        return;
    }
    RetiredSystem *retired = retire(migration, system->spec->name);
    BITSET_EACH (slot, &system->tracker.known) {
        Entity member = store_entity(&migration->old->ecs.store, slot);
        migration_require(migration, ARRAY_PUSH(migration->next->memory, retired->members, member));
    }
}

static void migrate_unlisted(Migration *migration, const Schedule *old, const Schedule *next)
{
    for (uint32_t i = 0; i < old->retired.count; i++) {
        migrate_retired(migration, &old->retired.items[i]);
    }
    for (uint32_t i = 0; i < old->count; i++) {
        if (!schedule_find_successor(next, old->order[i]->spec->name)) {
            remove_system(migration, old->order[i]);
        }
    }
}

static void report_new_order(Migration *migration, const Schedule *old, const Schedule *next)
{
    uint32_t at = 0;
    for (uint32_t i = 0; i < next->count && at <= old->count; i++) {
        const System *before = schedule_find_predecessor(old, next->order[i]->spec);
        while (before && at < old->count && old->order[at] != before) {
            at++;
        }
        at += before != NULL;
    }
    if (at > old->count) {
        buffer_clear(&migration->text);
        buffer_add(&migration->text, "systems reordered");
        report_line(&migration->report, &migration->text);
    }
}

void migrate_schedule(Migration *migration)
{
    const Schedule *old = &migration->old->ecs.schedule;
    Schedule *next = &migration->next->ecs.schedule;
    migrate_clock(migration);
    migrate_event_queue(migration);
    for (uint32_t i = 0; i < next->count; i++) {
        const System *before = schedule_find_predecessor(old, next->systems[i].spec);
        if (before) {
            migrate_system(migration, before, &next->systems[i]);
        } else {
            report_system(migration, &next->systems[i], "added");
        }
    }
    migrate_unlisted(migration, old, next);
    schedule_repeat_moves(next, old);
    report_new_order(migration, old, next);
}
