/* Makes a remembered scene of the current one, and finds the one that a switch goes back to. */
#ifndef RUNTIME_REMEMBERING_H
#define RUNTIME_REMEMBERING_H

#include "runtime/runtime.h"

/* What will be remembered once the switch has left the current scene. The caller releases it. False
 * when memory ran out. */
bool remembering_after_leaving(tess_world *world, const KeepSet *keep, Remembered **remembered);

/* The one with the candidate's file and constants, or NULL. */
const RememberedScene *remembering_find(tess_world *world, const Remembered *remembered);

#endif
