/* Times systems' turns, for the profile and the inspector. */
#ifndef RUNTIME_TIMING_H
#define RUNTIME_TIMING_H

#include "runtime/runtime.h"

bool timing_is_on(const tess_world *world);

/* For a TurnObserver. */
void timing_observe_turn(void *context, System *system, bool finished);

#endif
