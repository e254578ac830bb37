/* Makes a schedule, and moves systems within it. */
#include "ecs/schedule.h"

#include <string.h>

static bool init_system(Schedule *schedule, Store *store, System *system, const SystemSpec *spec)
{
    system->spec = spec;
    system->state.enabled = system->enabled_this_tick = spec->enabled;
    system->tracker = (Tracker){.aspect = spec->aspect, .keeps_last = spec->has_removed};
    for (uint32_t i = 0; i < spec->handled.count; i++) {
        if (!ARRAY_PUSH(store->memory, schedule->handlers[spec->handled.items[i]->index], system)) {
            return false;
        }
    }
    if (!change_filter_init(&system->filter, store, spec->changed)) {
        return false;
    }
    if (!system_spec_tracks(spec)) {
        return true;
    }
    return tracker_attach(&system->tracker, store);
}

bool schedule_init(Schedule *schedule, Store *store, const SpecList *specs)
{
    Memory *memory = store->memory;
    uint32_t event_count = store->catalog->schemas[SCHEMA_EVENT].count;
    *schedule = (Schedule){
        .systems = mem_zeroed(memory, specs->count, sizeof(System)),
        .order = mem_zeroed(memory, specs->count, sizeof(System *)),
        .tick_order = mem_zeroed(memory, specs->count, sizeof(System *)),
        .handlers = mem_zeroed(memory, event_count, sizeof(SystemList)),
    };
    if (!schedule->systems || !schedule->order || !schedule->tick_order || !schedule->handlers) {
        return false;
    }
    schedule->count = specs->count;
    schedule->event_count = event_count;
    for (uint32_t i = 0; i < specs->count; i++) {
        schedule->order[i] = &schedule->systems[i];
        if (!init_system(schedule, store, &schedule->systems[i], specs->items[i])) {
            return false;
        }
    }
    return true;
}

void schedule_free(Schedule *schedule)
{
    for (uint32_t i = 0; i < schedule->count; i++) {
        tracker_free(&schedule->systems[i].tracker);
        change_filter_free(&schedule->systems[i].filter);
        inbox_free(&schedule->systems[i].inbox);
    }
    for (uint32_t i = 0; i < schedule->event_count; i++) {
        mem_free(schedule->handlers[i].items);
    }
    for (uint32_t i = 0; i < schedule->retired.count; i++) {
        mem_free(schedule->retired.items[i].name);
        mem_free(schedule->retired.items[i].members.items);
    }
    mem_free(schedule->retired.items);
    mem_free(schedule->systems);
    mem_free(schedule->order);
    mem_free(schedule->tick_order);
    mem_free(schedule->handlers);
    *schedule = (Schedule){0};
}

RetiredSystem *schedule_retire(Schedule *schedule, Memory *memory, const char *name)
{
    char *copy = mem_string(memory, name);
    if (!copy || !ARRAY_PUSH(memory, schedule->retired, (RetiredSystem){.name = copy})) {
        mem_free(copy);
        return NULL;
    }
    return &schedule->retired.items[schedule->retired.count - 1];
}

System *schedule_find(const Schedule *schedule, const char *name)
{
    for (uint32_t i = 0; i < schedule->count; i++) {
        if (strcmp(schedule->systems[i].spec->name, name) == 0) {
            return &schedule->systems[i];
        }
    }
    return NULL;
}

System *schedule_find_successor(const Schedule *schedule, const char *name)
{
    System *found = schedule_find(schedule, name);
    for (uint32_t i = 0; !found && i < schedule->count; i++) {
        NameList was = schedule->systems[i].spec->was;
        if (former_names_include((FormerNames){was.items, was.count}, name, strlen(name))) {
            found = &schedule->systems[i];
        }
    }
    return found;
}

System *schedule_find_predecessor(const Schedule *old, const SystemSpec *spec)
{
    System *found = schedule_find(old, spec->name);
    for (uint32_t i = 0; !found && i < spec->was.count; i++) {
        found = schedule_find(old, spec->was.items[i]);
    }
    return found;
}

void schedule_explain_unknown(const Schedule *schedule, const char *name, Buffer *out)
{
    const System *renamed = schedule_find_successor(schedule, name);
    if (renamed) {
        buffer_format(out, "the system '%s' is now called '%s'", name, renamed->spec->name);
        return;
    }
    Suggestion suggestion = suggestion_for(name);
    for (uint32_t i = 0; i < schedule->count; i++) {
        suggestion_offer(&suggestion, schedule->systems[i].spec->name);
    }
    buffer_format(out, "unknown system '%s'%s", name, suggestion_hint(&suggestion));
}

static uint32_t position_of(const Schedule *schedule, const System *system)
{
    uint32_t at = 0;
    while (schedule->order[at] != system) {
        at++;
    }
    return at;
}

void schedule_move(Schedule *schedule, System *system, const System *anchor, bool after)
{
    ASSERT(system != anchor && system->spec->phase == anchor->spec->phase);
    System **order = schedule->order;
    uint32_t from = position_of(schedule, system);
    memmove(order + from, order + from + 1, (schedule->count - from - 1) * sizeof(System *));
    uint32_t to = position_of(schedule, anchor) + after;
    memmove(order + to + 1, order + to, (schedule->count - to - 1) * sizeof(System *));
    order[to] = system;
    system->state.moved = true;
}

static void move_to_front_of_phase(Schedule *schedule, System *system)
{
    uint32_t first = 0;
    while (schedule->order[first]->spec->phase != system->spec->phase) {
        first++;
    }
    if (schedule->order[first] != system) {
        schedule_move(schedule, system, schedule->order[first], false);
    }
}

/* Each goes back behind the system that it followed. If nothing was edited, that is the old order.
 */
void schedule_repeat_moves(Schedule *schedule, const Schedule *old)
{
    const System *latest[PHASE_COUNT] = {0};
    for (uint32_t i = 0; i < old->count; i++) {
        System *system = schedule_find_successor(schedule, old->order[i]->spec->name);
        if (!system) {
            continue;
        }
        Phase phase = system->spec->phase;
        system->state.moved = old->order[i]->state.moved && old->order[i]->spec->phase == phase;
        if (system->state.moved && latest[phase]) {
            schedule_move(schedule, system, latest[phase], true);
        } else if (system->state.moved) {
            move_to_front_of_phase(schedule, system);
        }
        latest[phase] = system;
    }
}
