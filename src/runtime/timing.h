/* Times systems' turns, for the profile and the inspector. */
#ifndef RUNTIME_TIMING_H
#define RUNTIME_TIMING_H

#include "runtime/runtime.h"

bool timing_is_on(const tess_world *world);

/* For a TurnObserver. */
void timing_observe_turn(void *context, System *system, bool finished);

/* A profile covers the run, so each version's figures pass to the next by the systems' names. The
 * first makes room, and is false when memory ran out. The second comes just before the swap. */
bool timing_reserve_totals(tess_world *world);
void timing_carry_totals(tess_world *world, bool starts_afresh);

void timing_free_totals(tess_world *world);

#endif
