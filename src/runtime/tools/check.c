/* Warnings about what is legal and is probably a mistake. */
#include "runtime/runtime.h"
#include "runtime/tools/check_switches.h"
#include "script/script_system.h"

static void warn_of_unhandled_events(tess_world *world)
{
    const Catalog *catalog = &world->current.definition->catalog;
    for (uint32_t i = 0; i < catalog->schemas[SCHEMA_EVENT].count; i++) {
        const Schema *event = catalog->schemas[SCHEMA_EVENT].items[i];
        if (!event->place.source->built_in &&
            world->current.instance->ecs.schedule.handlers[i].count == 0) {
            diag_warning(&world->diagnostics, event->place, "no system handles the event %s",
                         event->name);
        }
    }
}

static void warn_of_hopeless_aspects(tess_world *world)
{
    const Schedule *schedule = &world->current.instance->ecs.schedule;
    for (uint32_t i = 0; i < schedule->count; i++) {
        const SystemSpec *spec = schedule->systems[i].spec;
        uint32_t culprit = spec->aspect.count > 0 ? aspect_contradiction(spec->aspect) : NOT_FOUND;
        if (culprit != NOT_FOUND) {
            diag_warning(
                &world->diagnostics, script_system_place_of(spec, "aspect"),
                "the aspect of system '%s' can never match: it both asks for %s and rules it out",
                spec->name,
                world->current.definition->catalog.schemas[SCHEMA_COMPONENT].items[culprit]->name);
        }
    }
}

static void warn_of_mistakes_in_scripts(tess_world *world)
{
    const Schedule *schedule = &world->current.instance->ecs.schedule;
    for (uint32_t i = 0; i < schedule->count; i++) {
        if (script_system_owns(schedule->systems[i].spec)) {
            script_system_check(schedule->systems[i].spec);
        }
    }
}

tess_status tess_check(tess_world *world)
{
    tess_status status = runtime_enter(world, true, true);
    if (status != TESS_OK) {
        return status;
    }
    warn_of_unhandled_events(world);
    warn_of_hopeless_aspects(world);
    warn_of_mistakes_in_scripts(world);
    check_switches(world);
    diag_forget_sources(&world->diagnostics);
    return runtime_leave(world);
}
