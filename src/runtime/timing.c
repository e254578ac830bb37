/* Adds each turn's time to its system's profile. */
#include "runtime/timing.h"

#include "os/clock.h"
#include "runtime/window/display.h"
#include "script/script_system.h"

#include <string.h>

bool timing_is_on(const tess_world *world)
{
    return world->options.profile || display_inspector(world->display);
}

void timing_observe_turn(void *context, System *system, bool finished)
{
    tess_world *world = context;
    double seconds = os_clock_seconds();
    if (finished) {
        system->profile.seconds += seconds - world->turn_began;
        system->profile.turns++;
    }
    if (finished && world->options.profile && world->options.timed) {
        world->options.timed(world->options.user, system->spec->name, world->turn_began,
                             seconds - world->turn_began);
    }
    world->turn_began = seconds;
}

static ProfileTotal *find_total(const tess_world *world, const char *name)
{
    for (uint32_t i = 0; i < world->profile_totals.count; i++) {
        if (strcmp(world->profile_totals.items[i].name, name) == 0) {
            return &world->profile_totals.items[i];
        }
    }
    return NULL;
}

bool timing_reserve_totals(tess_world *world)
{
    if (!world->options.profile || !world->current.instance) {
        return true;
    }
    const Schedule *schedule = &world->current.instance->ecs.schedule;
    for (uint32_t i = 0; i < schedule->count; i++) {
        const SystemSpec *spec = schedule->order[i]->spec;
        if (find_total(world, spec->name)) {
            continue;
        }
        ProfileTotal total = {.name = mem_string(&world->memory, spec->name),
                              .runs_as = script_system_runs_as(spec)};
        if (!total.name || !ARRAY_PUSH(&world->memory, world->profile_totals, total)) {
            mem_free(total.name);
            return false;
        }
    }
    return true;
}

void timing_carry_totals(tess_world *world, bool starts_afresh)
{
    if (starts_afresh) {
        timing_free_totals(world);
    }
    for (uint32_t i = 0; i < world->profile_totals.count; i++) {
        ProfileTotal *total = &world->profile_totals.items[i];
        const System *old = schedule_find(&world->current.instance->ecs.schedule, total->name);
        System *next = schedule_find(&world->candidate.instance->ecs.schedule, total->name);
        if (old) {
            total->profile = old->profile;
        }
        if (next) {
            next->profile = total->profile;
        }
    }
}

void timing_free_totals(tess_world *world)
{
    for (uint32_t i = 0; i < world->profile_totals.count; i++) {
        mem_free(world->profile_totals.items[i].name);
    }
    mem_free(world->profile_totals.items);
    memset(&world->profile_totals, 0, sizeof world->profile_totals);
}
