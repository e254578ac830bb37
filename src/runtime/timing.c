/* Adds each turn's time to its system's profile. */
#include "runtime/timing.h"

#include "os/clock.h"
#include "runtime/window/display.h"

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
