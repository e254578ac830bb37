/* Warns of mistakes in the scenes that scripts name in `world:switch`, and in those that they name.
 */
#ifndef RUNTIME_TOOLS_CHECK_SWITCHES_H
#define RUNTIME_TOOLS_CHECK_SWITCHES_H

#include "runtime/runtime.h"

void check_switches(tess_world *world);

#endif
