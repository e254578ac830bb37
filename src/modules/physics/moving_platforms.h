/* Keeps bodies on the kinematic ones that they stand on. */
#ifndef MODULES_PHYSICS_MOVING_PLATFORMS_H
#define MODULES_PHYSICS_MOVING_PLATFORMS_H

#include "modules/physics/bodies.h"

void moving_platforms_carry(Physics *physics);

#endif
