/* What scripts call. */
#ifndef MODULES_PHYSICS_LUA_API_H
#define MODULES_PHYSICS_LUA_API_H

#include "modules/physics/simulation.h"

extern const ModuleFunction PHYSICS_FUNCTIONS[];

#endif
