/* Carries out what scripts asked to happen at the tick's end, and tells them of the failures that
 * they asked to hear of. */
#ifndef RUNTIME_REQUESTS_H
#define RUNTIME_REQUESTS_H

#include "runtime/runtime.h"

/* Saves, and then a restart, switch or restore. False if that reported an error. */
bool requests_serve(tess_world *world);

#endif
