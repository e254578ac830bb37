/* Posts events and runs ticks. */
#include "ecs/world.h"

#include "ecs/turn.h"
#include "ecs/validate.h"

#include <string.h>

bool world_init(World *world, Memory *memory, const Catalog *catalog, const SpecList *specs)
{
    *world = (World){0};
    if (!store_init(&world->store, memory, catalog)) {
        return false;
    }
    return schedule_init(&world->schedule, &world->store, specs);
}

void world_free(World *world)
{
    event_queue_free(&world->queue);
    tweens_free(&world->tweens);
    schedule_free(&world->schedule);
    store_free(&world->store);
    mem_free(world->matches.items);
    order_free(&world->ordered);
    *world = (World){0};
}

/* Room is made first, so that an event reaches all of its handlers or none. */
static bool post(World *world, Event *event)
{
    Memory *memory = world->store.memory;
    const SystemList *handlers = &world->schedule.handlers[event->schema->index];
    for (uint32_t i = 0; i < handlers->count; i++) {
        Inbox *inbox = &handlers->items[i]->inbox;
        if (!ARRAY_RESERVE(memory, inbox->events, (size_t)inbox->events.count + 1)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < handlers->count; i++) {
        System *system = handlers->items[i];
        if (system->enabled_this_tick || system->state.enabled) {
            inbox_add(&system->inbox, memory, event);
        }
    }
    return true;
}

bool world_emit(World *world, const Schema *schema, Entity target, Value payload, int64_t delay)
{
    Event *event = event_create(world->store.memory, schema, target, payload);
    if (!event) {
        return false;
    }
    uint64_t due = (uint64_t)(world->clock.unpaused + delay);
    bool sent;
    if (delay > 0) {
        sent = event_queue_add(&world->queue, world->store.memory, event, due);
    } else {
        sent = post(world, event);
    }
    event_release(event);
    return sent;
}

static bool post_due_events(World *world)
{
    for (Event *event; (event = event_queue_due(&world->queue, (uint64_t)world->clock.unpaused));) {
        if (!post(world, event)) {
            return false;
        }
        event_queue_drop_first(&world->queue);
    }
    return true;
}

/* Applies the enabling, disabling and reordering that have been asked for. */
static void apply_schedule_changes(Schedule *schedule)
{
    for (uint32_t i = 0; i < schedule->count; i++) {
        System *system = schedule->tick_order[i] = schedule->order[i];
        system->enabled_this_tick = system->state.enabled;
        if (!system->state.enabled) {
            inbox_free(&system->inbox);
        }
    }
}

static bool give_turn(Turn *turn, const TurnObserver *observer)
{
    World *world = turn->world;
    System *system = turn->system;
    world->turn_number++;
    if (observer) {
        observer->observe(observer->context, system, false);
    }
    bool succeeded = system->spec->run(system->spec->context, turn);
    inbox_forget_delivered(&system->inbox);
    world->turn_number++;
    if (observer) {
        observer->observe(observer->context, system, true);
    }
    return succeeded;
}

static bool give_turn_if_due(World *world, System *system, const TurnObserver *observer)
{
    const Clock *clock = &world->clock;
    const SystemSpec *spec = system->spec;
    if (!system->enabled_this_tick || (clock->paused && !spec->while_paused)) {
        return true;
    }
    int64_t interval = 1;
    if (spec->every > 0) {
        interval = clock_ticks_in(clock, spec->every);
        interval = interval > 0 ? interval : 1;
        if (system->state.has_run && clock->unpaused - system->state.last_turn < interval) {
            return true;
        }
    }
    Turn turn = turn_begin(world, system, (double)interval / clock->rate);
    bool succeeded = give_turn(&turn, observer);
    if (!turn.declined) {
        system->state.has_run = true;
        system->state.last_turn = clock->unpaused;
    }
    return succeeded;
}

static bool run_phases(World *world, Phase first, Phase last, const TurnObserver *observer)
{
    bool succeeded = true;
    for (uint32_t i = 0; i < world->schedule.count; i++) {
        System *system = world->schedule.tick_order[i];
        if (system->spec->phase >= first && system->spec->phase <= last) {
            succeeded &= give_turn_if_due(world, system, observer);
        }
    }
    return succeeded;
}

static bool post_for_tween(void *world, Event *event)
{
    return post(world, event);
}

TickResult world_tick(World *world, const TurnObserver *observer)
{
    entities_recycle(&world->store.entities);
    world->turn_number++;
    apply_schedule_changes(&world->schedule);
    bool succeeded = run_phases(world, PHASE_INPUT, PHASE_UPDATE, observer);
    /* Time passes in just those ticks whose built-in steps run. */
    bool time_passes = !world->clock.paused;
    /* First among those, so that physics and followers see what the tweens wrote. */
    bool tweened =
        world->tweens.list.count == 0 ||
        tweens_advance(&world->tweens, &world->store, !time_passes, post_for_tween, world);
    succeeded &= run_phases(world, PHASE_BUILT_IN, PHASE_LATE, observer);
    world->clock.tick++;
    world->clock.unpaused += time_passes;
    apply_schedule_changes(&world->schedule);
    store_end_tick(&world->store);
    world->turn_number++;
    validate_after_tick(world);
    if (!post_due_events(world) || !tweened) {
        return TICK_OUT_OF_MEMORY;
    }
    return succeeded ? TICK_OK : TICK_SYSTEM_FAILED;
}

bool world_draw(World *world, double dt, const TurnObserver *observer)
{
    bool succeeded = true;
    for (uint32_t i = 0; i < world->schedule.count; i++) {
        System *system = world->schedule.order[i];
        if (system->spec->phase == PHASE_DRAW && system->state.enabled) {
            Turn turn = turn_begin(world, system, dt);
            succeeded &= give_turn(&turn, observer);
        }
    }
    return succeeded;
}
