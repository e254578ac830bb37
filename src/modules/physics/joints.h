/* The engine's joints. */
#ifndef MODULES_PHYSICS_JOINTS_H
#define MODULES_PHYSICS_JOINTS_H

#include "modules/physics/bodies.h"

void joints_sync(Physics *physics);

#endif
